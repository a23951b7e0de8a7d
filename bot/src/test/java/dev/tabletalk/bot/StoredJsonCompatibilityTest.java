package dev.tabletalk.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.bot.chat.conversation.StoredChatTurn;
import dev.tabletalk.bot.chat.conversation.TurnResult.AnsweredTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.ClarificationTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.DatabasePromptTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.UnansweredTurnResult;
import dev.tabletalk.bot.chat.inbox.InboxJob;
import dev.tabletalk.bot.chat.inbox.InboxJob.ClickJob;
import dev.tabletalk.bot.chat.inbox.InboxJob.MessageJob;
import dev.tabletalk.bot.chat.inbox.StoredInboxJob;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAttachment;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.planning.ModelQueryPlan;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.core.trace.QuestionTrace;
import dev.tabletalk.core.trace.QuestionTrace.TraceStep;
import dev.tabletalk.core.trace.QuestionTrace.TracedSqlAttempt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// The fixtures contain JSON that existing installations have stored. Add lines for a new format, and never change an
/// existing line.
class StoredJsonCompatibilityTest {
    private static final WorkspaceId WORKSPACE = new WorkspaceId(PlatformKind.SLACK, "T1");
    private static final MessageSender REQUESTER = new MessageSender(
            "U1", new ConversationAddress(WORKSPACE, ConversationKind.SHARED, "C1", Optional.of("17.1"), ""));
    private static final ReplayableQuery QUERY = new ReplayableQuery(
            "SELECT 'Globex'",
            "SELECT 'Globx'",
            new ResultLabels("Sales", "en", List.of(new ColumnLabel("total", "Total", "USD"))));
    private static final QuestionTrace TRACE = new QuestionTrace(
            List.of(new TraceStep("guard", "ok", 2, Instant.parse("2027-01-02T02:00:00Z"), 0.5)),
            List.of(new TracedSqlAttempt(1, "SELEC", Optional.of("syntax"))),
            new ModelUsage(2, 30, 20, 10));

    private static final List<ChatTurn> TURNS = Stream.of(
                    new AnsweredTurnResult(
                            "shop",
                            QUERY,
                            new ModelQueryPlan(List.of("t"), List.of("m"), List.of("f"), List.of("a")),
                            TRACE),
                    new ClarificationTurnResult(
                            "shop",
                            "Which?",
                            List.of(
                                    new ClarificationChoice("Net", Optional.empty()),
                                    new ClarificationChoice("Globex", Optional.of(QUERY)))),
                    new DatabasePromptTurnResult(List.of("shop", "hr")),
                    new UnansweredTurnResult("shop", true, QuestionTrace.EMPTY))
            .map(result -> new ChatTurn(
                    new UUID(0, 1),
                    REQUESTER,
                    new ConversationAddress(WORKSPACE, ConversationKind.DIRECT, "D1", Optional.empty(), "r"),
                    "17.2",
                    "Sales?",
                    true,
                    ZonedDateTime.parse("2027-01-02T09:00+07:00[Asia/Bangkok]"),
                    result))
            .toList();
    private static final List<InboxJob> JOBS = List.of(
            new MessageJob(new IncomingMessage(
                    REQUESTER,
                    "17.2",
                    "Sales?",
                    MessageAddressingMode.TO_NOBODY,
                    List.of(new MessageAttachment("a.toml", "F1")))),
            new ClickJob(new ClickEvent(
                    REQUESTER, "t1", new ButtonAction("answer.export", "id"), Map.of("note", List.of("x")))));

    @Test
    void deserializesPreviouslyStoredJson() throws IOException {
        assertThat(readFixtureLines("exchanges").map(StoredChatTurn::deserializeTurn))
                .containsExactlyElementsOf(TURNS);
        assertThat(readFixtureLines("jobs").map(StoredInboxJob::deserializeJob)).containsExactlyElementsOf(JOBS);
    }

    @Test
    void preservesTurnsAndJobsInJsonRoundTrip() {
        assertThat(TURNS.stream().map(StoredChatTurn::serializeTurn).map(StoredChatTurn::deserializeTurn))
                .containsExactlyElementsOf(TURNS);
        assertThat(JOBS.stream().map(StoredInboxJob::serializeJob).map(StoredInboxJob::deserializeJob))
                .containsExactlyElementsOf(JOBS);
    }

    @Test
    void ignoresUnknownJsonFields() {
        String jsonWithUnknownField =
                StoredInboxJob.serializeJob(JOBS.getFirst()).replaceFirst("\\{", "{\"addedLater\":1,");

        assertThat(StoredInboxJob.deserializeJob(jsonWithUnknownField)).isEqualTo(JOBS.getFirst());
    }

    private static Stream<String> readFixtureLines(String name) throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/stored", name + ".jsonl")).stream();
    }
}
