package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.access.SystemGrantProvider;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.knowledge.DateValidationResult.StaleDateRange;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot.VerifiedQuestionEntry;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseKey;
import dev.tabletalk.bot.service.workspace.WorkspaceStore;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Suspends broken and stale verified questions before a user asks for them, and restores the retryable
/// ones whose SQL succeeds. It executes only the SQL of retryable questions.
public final class VerifiedQueryRevalidator implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(VerifiedQueryRevalidator.class);

    private final WorkspaceStore workspaceStore;
    private final KnowledgeBaseStore store;
    private final KnowledgeService knowledgeService;
    private final SystemGrantProvider grantProvider;
    private final QueryRetrier queryRetrier;
    private final Clock clock;

    /// Runs a query that failed earlier, and audits it under `description` if it succeeds.
    public interface QueryRetrier {
        Outcome retryQuery(DatabaseGrant grant, ReplayableQuery query, ZonedDateTime now, String description);
    }

    public VerifiedQueryRevalidator(
            WorkspaceStore workspaceStore,
            KnowledgeBaseStore store,
            KnowledgeService knowledgeService,
            SystemGrantProvider grantProvider,
            QueryRetrier queryRetrier,
            Clock clock) {
        this.workspaceStore = workspaceStore;
        this.store = store;
        this.knowledgeService = knowledgeService;
        this.grantProvider = grantProvider;
        this.queryRetrier = queryRetrier;
        this.clock = clock;
    }

    @Override
    public void run() {
        for (KnowledgeBaseKey scope : store.listScopes(workspaceStore.listWorkspaces())) {
            try {
                grantProvider
                        .findGrant(Principal.createSystemPrincipal(scope.workspace()), scope.databaseId())
                        .ifPresent(grant -> {
                            restoreRepairedQuestions(grant);
                            suspendBrokenQuestions(grant);
                        });
            } catch (OutageException e) {
                LOG.info("Skipped revalidating a database's verified queries: the database is unavailable", e);
            }
        }
    }

    private void restoreRepairedQuestions(DatabaseGrant grant) {
        for (VerifiedQuestionEntry entry : knowledgeService.loadSnapshot(grant).entries()) {
            VerifiedQuestion verified = entry.verified();
            // Validation alone cannot detect a data error or a revoked privilege, so the SQL must also run.
            if (entry.retryable()
                    && grant.validateSql(verified.sql()) instanceof ValidationSuccess
                    && queryRetrier.retryQuery(
                                    grant,
                                    new ReplayableQuery(verified.sql()),
                                    clock.instant().atZone(grant.getTimeZone()),
                                    "Retried " + KnowledgeEntryFormatter.quoteText(verified.question()))
                            instanceof Outcome.Answered) {
                knowledgeService.restoreQuestion(grant, verified);
            }
        }
    }

    private void suspendBrokenQuestions(DatabaseGrant grant) {
        Map<VerifiedQuestion, ProblemCode> problemsByQuestion = new HashMap<>();
        Map<VerifiedQuestion, String> staleReasonsByQuestion = new HashMap<>();
        for (VerifiedQuestion verified : knowledgeService.loadKnowledge(grant).getVerifiedQuestions()) {
            switch (grant.validateSql(verified.sql())) {
                case ValidationFailure(Problem problem) -> problemsByQuestion.put(verified, problem.code());
                case ValidationSuccess(ValidatedQuery query) -> {
                    // Chat validates the dates of its own questions when they are approved or imported.
                    if (knowledgeService.isQuestionDefinedInFile(grant, verified.question())
                            && RelativeDateValidator.validateRelativeDates(verified.question(), query)
                                    instanceof StaleDateRange(String reason)) {
                        staleReasonsByQuestion.put(verified, reason);
                    }
                }
            }
        }
        if (!staleReasonsByQuestion.isEmpty()) {
            knowledgeService.suspendStaleQuestions(grant, staleReasonsByQuestion);
        }
        if (!problemsByQuestion.isEmpty()) {
            knowledgeService.suspendQuestions(
                    KnowledgeService.getScope(grant), grant.getDatabaseName(), problemsByQuestion);
        }
    }
}
