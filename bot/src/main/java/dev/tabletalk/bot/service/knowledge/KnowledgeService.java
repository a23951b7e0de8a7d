package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.audit.AuditEntry;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot.VerifiedQuestionEntry;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseChange;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseKey;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeBaseLimits;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.bot.service.telemetry.LogSafeValue;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Supplies the active knowledge for each question and applies every change to it. Each change is audited, and admins
/// are notified of the verified questions that it suspends.
public final class KnowledgeService implements KnowledgeBaseProvider {
    private static final Logger LOG = LoggerFactory.getLogger(KnowledgeService.class);

    /// The name of the trace step that runs a verified question's SQL.
    public static final String VERIFIED_STEP = "verified";

    private final QuestionSuspensionListener suspensionListener;
    private final KnowledgeBaseStore store;
    private final AuditLog audit;

    public KnowledgeService(QuestionSuspensionListener suspensionListener, KnowledgeBaseStore store, AuditLog audit) {
        this.suspensionListener = suspensionListener;
        this.store = store;
        this.audit = audit;
    }

    public static KnowledgeBaseKey getScope(DatabaseGrant grant) {
        return new KnowledgeBaseKey(grant.getPrincipal().workspace(), grant.getDatabaseId());
    }

    @Override
    public KnowledgeBase loadKnowledge(DatabaseGrant grant) {
        return loadUnselectedKnowledge(grant).selectChannel(findChannelId(grant));
    }

    /// Returns the id of the channel or chat from which the principal of `grant` writes.
    public static Optional<String> findChannelId(DatabaseGrant grant) {
        return grant.getPrincipal().origin() instanceof ConversationAddress address
                ? Optional.of(address.channel())
                : Optional.empty();
    }

    /// Returns the knowledge of all channels, after applying any change of the operator's semantic
    /// model.
    private KnowledgeBase loadUnselectedKnowledge(DatabaseGrant grant) {
        store.validateKnowledgeFile(grant);
        return store.loadActiveKnowledge(
                getScope(grant),
                () -> applySuspensions(
                        getScope(grant),
                        grant.getDatabaseName(),
                        before -> SemanticChangeSuspender.suspendDependentQuestions(before, grant)));
    }

    /// Suspends `verified`. `QUERY_TIMEOUT` is ignored, because a slow database does not invalidate the SQL.
    @Override
    public void reportVerifiedSqlFailure(DatabaseGrant grant, VerifiedQuestion verified, ProblemCode code) {
        if (code != ProblemCode.QUERY_TIMEOUT) {
            suspendQuestions(getScope(grant), grant.getDatabaseName(), Map.of(verified, code));
        }
    }

    /// Returns the entries of the operator's knowledge file, which admins cannot change.
    public KnowledgeBase loadFileKnowledge(DatabaseGrant grant) {
        return store.loadFileKnowledge(grant.getDatabaseId());
    }

    public boolean isQuestionDefinedInFile(DatabaseGrant grant, String question) {
        return loadFileKnowledge(grant).findVerifiedQuestion(question).isPresent();
    }

    /// Returns the knowledge of all channels, for a screen. It is available during an outage.
    public KnowledgeBaseSnapshot loadSnapshot(DatabaseGrant grant) {
        try {
            loadUnselectedKnowledge(grant);
        } catch (OutageException e) {
            LOG.debug("Could not apply the knowledge file of database {}", new LogSafeValue(grant.getDatabaseId()), e);
        }
        return store.loadSnapshot(getScope(grant));
    }

    /// Applies an admin's `edit` and notifies the other admins of the questions that it suspends. Throws
    /// [KnowledgeChangeRejectedException] if `edit` exceeds a limit or alters an entry of the knowledge file.
    public KnowledgeBaseChange applyKnowledgeEdit(
            DatabaseGrant admin, String auditText, UnaryOperator<KnowledgeBaseSnapshot> edit) {
        return applyKnowledgeEdit(admin, auditText, UnaryOperator.identity(), edit);
    }

    /// Applies `semanticEdit`, suspends the questions that depend on what it changed, and then applies
    /// `edit`, all in one transaction. Also throws [KnowledgeChangeRejectedException] if `semanticEdit`
    /// makes an entry invalid.
    public KnowledgeBaseChange applyKnowledgeEdit(
            DatabaseGrant admin,
            String auditText,
            UnaryOperator<KnowledgeBaseSnapshot> semanticEdit,
            UnaryOperator<KnowledgeBaseSnapshot> edit) {
        AuditEntry entry = audit.buildChangeEntry(admin.getPrincipal(), admin.getDatabaseName(), auditText);
        KnowledgeBaseChange change = store.updateKnowledge(
                getScope(admin),
                before -> {
                    KnowledgeBaseSnapshot edited = semanticEdit.apply(before);
                    SemanticEditValidator.findNewProblem(before, edited, admin).ifPresent(problem -> {
                        throw KnowledgeChangeRejectedException.createInvalidEntryError(problem);
                    });
                    return enforceKnowledgeLimits(
                            before, edit.apply(SemanticChangeSuspender.suspendDependentQuestions(edited, admin)));
                },
                appliedChange -> Stream.concat(
                                Stream.of(entry),
                                buildSuspensionAuditEntries(getScope(admin), appliedChange, admin.getDatabaseName())
                                        .stream())
                        .toList());
        notifyAdminsOfSuspensions(getScope(admin), change, Optional.of(admin.getPrincipal()));
        return change;
    }

    /// Suspends the questions in `problemsByQuestion`. Only the first replica to suspend a question changes the
    /// store, so admins are notified once. The suspensions are retryable.
    void suspendQuestions(
            KnowledgeBaseKey scope, String databaseName, Map<VerifiedQuestion, ProblemCode> problemsByQuestion) {
        applySuspensions(
                scope,
                databaseName,
                before -> before.mapEntries(entry -> entry.isActive()
                        ? new VerifiedQuestionEntry(
                                entry.verified(),
                                Optional.ofNullable(problemsByQuestion.get(entry.verified()))
                                        .map(KnowledgeService::describeSuspensionReason),
                                problemsByQuestion.containsKey(entry.verified()))
                        : entry));
    }

    /// Suspends the questions in `reasonsByQuestion` whether or not their SQL works.
    void suspendStaleQuestions(DatabaseGrant grant, Map<VerifiedQuestion, String> reasonsByQuestion) {
        applySuspensions(
                getScope(grant),
                grant.getDatabaseName(),
                before -> before.suspendQuestions(verified -> Optional.ofNullable(reasonsByQuestion.get(verified))));
    }

    private void applySuspensions(
            KnowledgeBaseKey scope, String databaseName, UnaryOperator<KnowledgeBaseSnapshot> edit) {
        KnowledgeBaseChange change = store.updateKnowledge(
                scope, edit, appliedChange -> buildSuspensionAuditEntries(scope, appliedChange, databaseName));
        if (!change.findNewlySuspendedEntries().isEmpty()) {
            // The API's own workspace has no admin to notify.
            LOG.warn(
                    "Suspended {} verified questions of database {} because their SQL fails or is outdated. The audit log names them.",
                    change.findNewlySuspendedEntries().size(),
                    new LogSafeValue(scope.databaseId()));
        }
        notifyAdminsOfSuspensions(scope, change, Optional.empty());
    }

    /// Ends the suspension of `verified`, whose SQL has succeeded, if that suspension is still retryable.
    void restoreQuestion(DatabaseGrant grant, VerifiedQuestion verified) {
        AuditEntry auditEntry = audit.buildChangeEntry(
                grant.getPrincipal(),
                grant.getDatabaseName(),
                "Restored " + KnowledgeEntryFormatter.quoteText(verified.question()) + ". Its SQL works again.");
        store.updateKnowledge(
                getScope(grant),
                before -> before.mapEntries(
                        entry -> entry.retryable() && entry.verified().equals(verified)
                                ? new VerifiedQuestionEntry(verified, Optional.empty())
                                : entry),
                _ -> List.of(auditEntry));
    }

    private void notifyAdminsOfSuspensions(
            KnowledgeBaseKey scope, KnowledgeBaseChange change, Optional<Principal> author) {
        if (!change.findNewlySuspendedEntries().isEmpty()) {
            suspensionListener.notifySuspensions(scope, change, author);
        }
    }

    private List<AuditEntry> buildSuspensionAuditEntries(
            KnowledgeBaseKey scope, KnowledgeBaseChange change, String databaseName) {
        return change.findNewlySuspendedEntries().stream()
                .map(entry -> audit.buildChangeEntry(
                        Principal.createSystemPrincipal(scope.workspace()),
                        databaseName,
                        "Suspended "
                                + KnowledgeEntryFormatter.quoteText(
                                        entry.verified().question()) + ". "
                                + entry.suspensionReason().orElseThrow()))
                .toList();
    }

    /// Rejects only growth beyond a limit, because adding a knowledge file can put `before` over it.
    private static KnowledgeBaseSnapshot enforceKnowledgeLimits(
            KnowledgeBaseSnapshot before, KnowledgeBaseSnapshot after) {
        if (after.definitions().size()
                > Math.max(
                        KnowledgeBaseLimits.MAX_DEFINITIONS,
                        before.definitions().size())) {
            throw KnowledgeChangeRejectedException.createLimitExceededError(
                    KnowledgeBaseLimits.MAX_DEFINITIONS, "definition");
        }
        if (after.entries().size()
                > Math.max(
                        KnowledgeBaseLimits.MAX_VERIFIED_QUESTIONS,
                        before.entries().size())) {
            throw KnowledgeChangeRejectedException.createLimitExceededError(
                    KnowledgeBaseLimits.MAX_VERIFIED_QUESTIONS, "verified question");
        }
        List<SemanticEntry> chatEntries = after.semanticSources().chatEntries();
        if (!chatEntries.equals(before.semanticSources().chatEntries())) {
            try {
                // The entries are stored as a knowledge file, so they must stay within a file's limits.
                KnowledgeFileCodec.parseEntries(KnowledgeFileCodec.serializeEntries(chatEntries));
            } catch (OperatorConfigurationException e) {
                throw KnowledgeChangeRejectedException.createLimitExceededError(KnowledgeFileCodec.getErrorReason(e));
            }
        }
        return after;
    }

    private static String describeSuspensionReason(ProblemCode code) {
        return switch (code) {
            case UNKNOWN_TABLE -> "Its SQL reads a table that is gone.";
            case UNKNOWN_COLUMN -> "Its SQL reads a column that is gone.";
            case HIDDEN_TABLE, HIDDEN_COLUMN, PERMISSION_DENIED -> "Its SQL reads data that I may no longer show.";
            default -> "Its SQL no longer works (" + code + ").";
        };
    }
}
