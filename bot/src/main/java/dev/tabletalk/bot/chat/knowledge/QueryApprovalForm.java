package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.MultilineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleLineInput;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeBaseLimits;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.guard.QuestionValidator;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/// The values that an admin enters to verify a question.
record QueryApprovalForm(String question, String sql, String title) {
    static final String QUESTION_FIELD = "question";
    static final String SQL_FIELD = "sql";
    private static final String TITLE_FIELD = "title";
    private static final int MAX_TITLE_LENGTH = 200;

    private static final Pattern FOLLOW_UP_PREFIX = Pattern.compile(
            "(?:and|also|but|what about|how about|(?:the )?same (?:for|but|thing)|instead)\\b",
            Pattern.CASE_INSENSITIVE);

    static QueryApprovalForm of(String question, ReplayableQuery query) {
        return new QueryApprovalForm(
                question, query.sql().strip(), query.labels().title());
    }

    static QueryApprovalForm fromSubmission(ClickEvent clickEvent) {
        return new QueryApprovalForm(
                clickEvent.getFieldText(QUESTION_FIELD).replaceAll("\\s+", " ").strip(),
                KnowledgeEntryFormatter.stripCodeFence(clickEvent.getFieldText(SQL_FIELD))
                        .strip(),
                TextTruncator.truncateText(clickEvent.getFieldText(TITLE_FIELD).strip(), MAX_TITLE_LENGTH));
    }

    /// Returns the reason why `question` cannot be a verified question, or empty if it is valid.
    Optional<String> validateQuestion(QueryApprovalCandidate candidate) {
        String key = VerifiedQuestion.normalizeQuestion(question);
        if (key.isEmpty()
                || FOLLOW_UP_PREFIX.matcher(question).lookingAt()
                || WrongAnswerFeedback.parse(question).isPresent()
                || candidate.followUps().stream()
                        .map(VerifiedQuestion::normalizeQuestion)
                        .anyMatch(key::equals)) {
            return Optional.of(
                    "A follow-up can mean something else in another conversation. Give it a question in other words, which stands alone. If these words do, ask them in a new conversation and approve that answer.");
        }
        return question.length() > KnowledgeBaseLimits.MAX_QUESTION_LENGTH
                ? Optional.of("A verified question can have at most "
                        + TextFormatter.formatCount(KnowledgeBaseLimits.MAX_QUESTION_LENGTH, "character") + ".")
                : QuestionValidator.validateQuestion(question, false).map(Problem::message);
    }

    ClickResponse openForm(
            DatabaseGrant admin, String origin, QueryApprovalCandidate candidate, List<String> warnings) {
        List<ReplyPart> parts =
                new ArrayList<>(warnings.stream().map(ReplyPart::createWarning).toList());
        if (candidate.question().isEmpty()) {
            parts.add(ReplyPart.createParagraph("The conversation was:\n"
                    + KnowledgeEntryFormatter.formatBulletList(
                            candidate.context().stream()
                                    .map(KnowledgeEntryFormatter::quoteText)
                                    .toList(),
                            12)));
        }
        parts.add(ReplyPart.createParagraph("You will see the result before anything is saved."));
        return new ShowFormClickResponse(new InputForm(
                new View("Verify an answer", parts),
                List.of(
                        new FormField(
                                QUESTION_FIELD,
                                "Question",
                                "Whoever asks in these words gets this SQL.",
                                true,
                                new SingleLineInput(question)),
                        new FormField(
                                SQL_FIELD,
                                "SQL",
                                "Count periods such as last month from CURRENT_DATE.",
                                true,
                                new MultilineInput(sql)),
                        new FormField(
                                TITLE_FIELD,
                                "Title",
                                "Heads the chart and names the figure.",
                                false,
                                new SingleLineInput(title))),
                KnowledgeScreenAction.PREVIEW.createButton("Preview", admin, origin)));
    }
}
