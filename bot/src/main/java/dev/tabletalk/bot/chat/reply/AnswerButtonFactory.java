package dev.tabletalk.bot.chat.reply;

import dev.tabletalk.bot.chat.reply.ReplyPart.ButtonGroupPart;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/// Creates the buttons under replies. Each action argument starts with the id of a stored turn.
public final class AnswerButtonFactory {
    public static final String TRACE = "answer.trace";
    public static final String EXPORT = "answer.export";
    /// The argument is the turn id, a colon, and the index of the choice.
    public static final String CHOOSE = "answer.choose";

    private AnswerButtonFactory() {}

    static ActionButton createTraceButton(UUID turnId) {
        return new ActionButton("Show SQL and trace", new ButtonAction(TRACE, turnId.toString()));
    }

    static ActionButton createExportButton(UUID turnId) {
        return new ActionButton("Export CSV", new ButtonAction(EXPORT, turnId.toString()));
    }

    static ReplyPart createChoiceButtons(UUID turnId, List<String> labels) {
        return new ButtonGroupPart(IntStream.range(0, labels.size())
                .mapToObj(index -> new ActionButton(labels.get(index), new ButtonAction(CHOOSE, turnId + ":" + index)))
                .toList());
    }
}
