package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ButtonGroupPart;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/// One page of a paginated list.
record PaginatedListPage(int offset, int size) {

    /// Parses `offsetText` from a button's argument. Returns the first page if it is invalid or no longer below
    /// `totalCount`.
    static PaginatedListPage fromOffset(String offsetText, int size, int totalCount) {
        int parsedOffset = offsetText.matches("\\d{1,9}") ? Integer.parseInt(offsetText) : 0;
        return new PaginatedListPage(parsedOffset < totalCount ? parsedOffset : 0, size);
    }

    <T> List<T> selectPageItems(List<T> items) {
        return items.stream().skip(offset).limit(size).toList();
    }

    List<ReplyPart> renderFooter(int totalCount, KnowledgeScreenAction listAction, DatabaseGrant grant) {
        return renderFooter(totalCount, (label, pageOffset) -> listAction.createButton(label, grant, pageOffset));
    }

    /// `buttonFactory` creates a button from its label and the offset of the page that it opens.
    List<ReplyPart> renderFooter(int totalCount, BiFunction<String, Integer, ActionButton> buttonFactory) {
        int end = Math.min(totalCount, offset + size);
        List<ActionButton> buttons = new ArrayList<>();
        if (offset > 0) {
            buttons.add(buttonFactory.apply("Previous", Math.max(0, offset - size)));
        }
        if (end < totalCount) {
            buttons.add(buttonFactory.apply("Next", end));
        }
        return buttons.isEmpty()
                ? List.of()
                : List.of(
                        ReplyPart.createNote((offset + 1) + " to " + end + " of " + totalCount),
                        new ButtonGroupPart(buttons));
    }
}
