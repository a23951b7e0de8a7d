package dev.tabletalk.bot.chat.reply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.chat.reply.ReplyPart.TablePart;
import dev.tabletalk.charts.ChartRenderer;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.planning.ModelQueryPlan;
import dev.tabletalk.core.presentation.DisplayTable;
import dev.tabletalk.core.presentation.DisplayTable.ColumnHeader;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.presentation.ResultPresentation;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.trace.QuestionTrace;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OutcomeReplyBuilderTest {
    private static final UUID TURN_ID = new UUID(0, 1);
    private static final DisplayTable TWO_ROWS =
            new DisplayTable(List.of(new ColumnHeader("Total", true)), List.of(List.of("1"), List.of("2")), 2, false);

    private final OutcomeReplyBuilder replyBuilder = new OutcomeReplyBuilder(new ChartRenderer());

    @Test
    void ordersWarningFirstAndFootnotesAfterTable() {
        var answer = new Outcome.Answered(
                new ReplayableQuery("SELECT 1"),
                new ResultTable(List.of(), List.of(), false),
                new ResultPresentation("The total is 900.", "Sum of amount.", TWO_ROWS, Optional.empty()),
                List.of(
                        new Caveat(
                                CaveatCode.JOIN_REPEATS_ROWS,
                                "Orders are counted twice.",
                                Optional.of("aggregate first")),
                        new Caveat(CaveatCode.UNFINISHED_PERIOD, "January is not over.", Optional.empty())),
                new ModelQueryPlan(List.of(), List.of(), List.of(), List.of("Paid orders only", "In USD.")),
                List.of("revenue", "customer"),
                Optional.of("Ana"),
                QuestionTrace.EMPTY);
        var feedback = new ActionButton("Right", new ButtonAction("feedback.right", ""));

        Reply reply = replyBuilder.buildReply(answer, TURN_ID, () -> KnowledgeBase.NONE, () -> List.of(feedback));

        assertThat(reply.parts())
                .containsExactly(
                        ReplyPart.createWarning("Orders are counted twice."),
                        ReplyPart.createParagraph("The total is 900."),
                        ReplyPart.createParagraph("January is not over."),
                        new TablePart(TWO_ROWS),
                        ReplyPart.createNote("Sum of amount."),
                        ReplyPart.createNote("Assumed: Paid orders only. In USD."),
                        ReplyPart.createNote("Definitions used: revenue, customer."),
                        ReplyPart.createNote("Verified by Ana."),
                        ReplyPart.createButtonGroup(
                                AnswerButtonFactory.createTraceButton(TURN_ID),
                                AnswerButtonFactory.createExportButton(TURN_ID),
                                feedback));
        assertThat(reply.getFallbackText()).isEqualTo("Orders are counted twice.");
    }

    @Test
    void explainsFailureThatAlsoPreventsLoadingKnowledge() {
        var outage = new OutageException(ProblemCode.DATABASE_UNAVAILABLE, "down");

        Reply reply = replyBuilder.buildReply(
                new FailedOutcome(outage.toProblem(), QuestionTrace.EMPTY),
                TURN_ID,
                () -> {
                    throw outage;
                },
                List::of);

        assertThat(reply.toString()).contains("can't reach the database");
    }

    @ParameterizedTest
    @EnumSource(ProblemCode.class)
    void omitsOperatorDetailForEveryProblemCode(ProblemCode code) {
        var problem = new Problem(code, "db.internal:5432 refused salary");

        assertThat(List.of(
                        buildReply(new FailedOutcome(problem, QuestionTrace.EMPTY), KnowledgeBase.NONE)
                                .toString(),
                        buildReply(new RefusedOutcome(problem, QuestionTrace.EMPTY), KnowledgeBase.NONE)
                                .toString(),
                        ProblemMessageFormatter.formatExportProblem(problem)))
                .allSatisfy(text -> assertThat(text).doesNotContain("db.internal", "salary", code.name()));
    }

    @Test
    void listsVerifiedQuestionsWhenNoModelIsConfigured() {
        var knowledgeBase = new KnowledgeBase(
                List.of(), List.of(new VerifiedQuestion("Revenue by month", "SELECT 1", ResultLabels.NONE, "Ana")));

        Reply reply = buildReply(
                new FailedOutcome(new Problem(ProblemCode.NO_MODEL, ""), QuestionTrace.EMPTY), knowledgeBase);

        assertThat(reply.parts())
                .last()
                .isEqualTo(ReplyPart.createParagraph("Ask me one of these as a new question:\n• Revenue by month"));
    }

    private Reply buildReply(OutcomePart outcome, KnowledgeBase knowledgeBase) {
        return replyBuilder.buildReply(outcome, TURN_ID, () -> knowledgeBase, List::of);
    }
}
