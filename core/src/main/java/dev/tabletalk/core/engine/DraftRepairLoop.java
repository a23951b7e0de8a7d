package dev.tabletalk.core.engine;

import dev.tabletalk.core.engine.DraftAttemptResult.ClarificationDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.ExecutedDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.FailedDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.UnanswerableDraftAttempt;
import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.llm.ModelPrompt;
import dev.tabletalk.core.planning.ModelDraft;
import dev.tabletalk.core.planning.ModelDraft.ClarificationDraft;
import dev.tabletalk.core.planning.ModelDraft.HiddenDataDraft;
import dev.tabletalk.core.planning.ModelDraft.MalformedDraft;
import dev.tabletalk.core.planning.ModelDraft.MetricDraft;
import dev.tabletalk.core.planning.ModelDraft.MissingDataDraft;
import dev.tabletalk.core.planning.ModelDraft.SqlDraft;
import dev.tabletalk.core.planning.ModelReplyParser;
import dev.tabletalk.core.planning.PromptBuilder;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/// Generates one candidate for a question: an initial draft followed by at most `maxRepairs` repairs.
final class DraftRepairLoop {
    /// The result when the model reports that the question needs hidden data.
    static final DraftAttemptResult HIDDEN_DATA = new FailedDraftAttempt(
            ProblemCode.HIDDEN_COLUMN,
            "This data is hidden, so it cannot be shown. An admin decides what is hidden, with hide_tables, hide_columns and allow_columns.");

    private final TracedModelClient modelClient;
    private final SqlDraftExecutor sqlDraftExecutor;
    private final int maxRepairs;
    private final Set<String> attemptedQueries = new HashSet<>();

    DraftRepairLoop(TracedModelClient modelClient, SqlDraftExecutor sqlDraftExecutor, int maxRepairs) {
        this.modelClient = modelClient;
        this.sqlDraftExecutor = sqlDraftExecutor;
        this.maxRepairs = maxRepairs;
    }

    /// Returns a result without repair hints if there is one, otherwise the result with the fewest hints,
    /// otherwise the last failure.
    DraftAttemptResult generateCandidate(ModelPrompt initialPrompt) {
        ModelPrompt prompt = initialPrompt;
        ModelCompletion reply = modelClient.callModel("draft", 1, prompt);
        ModelDraft firstDraft = ModelReplyParser.parseReply(reply);
        recordDraft(firstDraft);
        DraftAttemptResult latest = runDraftAttempt(firstDraft, 1);
        DraftAttemptResult best = latest;
        for (int attemptNumber = 2;
                attemptNumber <= maxRepairs + 1 && latest.findRepairHint().isPresent();
                attemptNumber++) {
            prompt = PromptBuilder.buildRepairPrompt(
                    prompt, reply.text(), latest.findRepairHint().get());
            try {
                reply = modelClient.callModel("repair", attemptNumber, prompt);
                ModelDraft draft = ModelReplyParser.parseReply(reply);
                if (!recordDraft(draft)) {
                    break;
                }
                latest = runDraftAttempt(draft, attemptNumber);
            } catch (OutageException outage) {
                latest = new FailedDraftAttempt(outage.toProblem());
            }
            best = selectBetterAttempt(best, latest);
        }
        return best;
    }

    private DraftAttemptResult runDraftAttempt(ModelDraft draft, int attemptNumber) {
        return switch (draft) {
            case SqlDraft sqlDraft -> sqlDraftExecutor.runDraft(sqlDraft, attemptNumber);
            case MetricDraft metricDraft ->
                sqlDraftExecutor.createMetricExecutor().runDraft(metricDraft, attemptNumber);
            case ClarificationDraft clarificationDraft ->
                new ClarificationDraftAttempt(
                        clarificationDraft.question(),
                        clarificationDraft.choices().stream()
                                .map(label -> new ClarificationChoice(label, Optional.empty()))
                                .toList());
            case MissingDataDraft missingDataDraft ->
                new UnanswerableDraftAttempt(missingDataDraft.reason(), missingDataDraft.tableHint());
            case HiddenDataDraft _ -> HIDDEN_DATA;
            case MalformedDraft malformedDraft ->
                new FailedDraftAttempt(ProblemCode.MALFORMED_REPLY, malformedDraft.reason());
        };
    }

    private static DraftAttemptResult selectBetterAttempt(DraftAttemptResult earlier, DraftAttemptResult later) {
        if (!(earlier instanceof ExecutedDraftAttempt previous)) {
            return later;
        }
        return switch (later) {
            case ExecutedDraftAttempt executed ->
                executed.countRepairHints() < previous.countRepairHints() ? executed : previous;
            case FailedDraftAttempt(Problem problem) -> problem.hasUnsafeCode() ? later : previous;
            case ClarificationDraftAttempt _ -> previous;
            case UnanswerableDraftAttempt _ -> previous;
        };
    }

    /// Records the query of `draft`, and returns false if it was attempted before.
    private boolean recordDraft(ModelDraft draft) {
        return switch (draft) {
            case SqlDraft sqlDraft ->
                attemptedQueries.add(sqlDraft.sql().replaceAll("[\\s;]+", " ").strip());
            case MetricDraft metricDraft ->
                attemptedQueries.add(metricDraft.query().toString());
            default -> true;
        };
    }
}
