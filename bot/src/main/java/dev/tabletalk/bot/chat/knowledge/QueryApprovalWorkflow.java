package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.reply.ProblemMessageFormatter;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.TablePart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.knowledge.DateValidationResult;
import dev.tabletalk.bot.service.knowledge.DateValidationResult.DateRangeWarning;
import dev.tabletalk.bot.service.knowledge.DateValidationResult.StaleDateRange;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.bot.service.knowledge.QueryVerificationProposal;
import dev.tabletalk.bot.service.knowledge.QueryVerificationProposalStore;
import dev.tabletalk.bot.service.knowledge.RelativeDateValidator;
import dev.tabletalk.bot.service.knowledge.SemanticEntryDigest;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.NeedsClarification;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.presentation.ResultPresentation;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.text.TextFormatter;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The only way to verify SQL in chat: validates it with the SQL guard, shows a preview to the admin alone, then saves
/// it.
final class QueryApprovalWorkflow {
    private static final ClickResponse CANDIDATE_NOT_FOUND =
            new NoticeResponse("That has been dealt with or has expired. Say “review” for the list as it stands.");
    private static final int MAX_PREVIEW_ROWS = 10;

    private final QueryService queryService;
    private final KnowledgeService knowledgeService;
    private final QueryApprovalCandidateResolver candidateResolver;
    private final QueryVerificationProposalStore proposals;
    private final AnswerCorrectionPublisher correctionPublisher;
    private final RecurringQueryPauser recurringQueryPauser;
    private final Clock clock;

    QueryApprovalWorkflow(
            QueryService queryService,
            KnowledgeService knowledgeService,
            QueryApprovalCandidateResolver candidateResolver,
            QueryVerificationProposalStore proposals,
            AnswerCorrectionPublisher correctionPublisher,
            RecurringQueryPauser recurringQueryPauser,
            Clock clock) {
        this.queryService = queryService;
        this.knowledgeService = knowledgeService;
        this.candidateResolver = candidateResolver;
        this.proposals = proposals;
        this.correctionPublisher = correctionPublisher;
        this.recurringQueryPauser = recurringQueryPauser;
        this.clock = clock;
    }

    /// Returns the preview of the candidate that `origin` identifies, or opens the form if its question or SQL is
    /// invalid.
    ClickResponse approveCandidate(DatabaseGrant admin, String origin) {
        return applyToApprovalCandidate(admin, origin, candidate -> {
            QueryApprovalForm form = QueryApprovalForm.of(candidate.question(), candidate.query());
            ClickResponse response = validateAndPreviewQuery(admin, origin, candidate, form);
            return response instanceof FormErrorsResponse(Map<String, String> errors)
                    ? form.openForm(admin, origin, candidate, List.copyOf(errors.values()))
                    : response;
        });
    }

    ClickResponse openCorrectionForm(DatabaseGrant admin, String origin) {
        return applyToApprovalCandidate(
                admin,
                origin,
                candidate -> QueryApprovalForm.of(candidate.question(), candidate.query())
                        .openForm(admin, origin, candidate, List.of()));
    }

    /// Reopens the form with the values of the previewed proposal `proposalId`.
    ClickResponse reviseProposal(DatabaseGrant admin, String proposalId) {
        return proposals
                .findUnsavedProposal(KnowledgeService.getScope(admin), proposalId)
                .map(proposal -> reopenForm(admin, proposal, List.of()))
                .orElse(CANDIDATE_NOT_FOUND);
    }

    ClickResponse previewSubmittedForm(DatabaseGrant admin, String origin, ClickEvent submission) {
        return applyToApprovalCandidate(
                admin,
                origin,
                candidate -> validateAndPreviewQuery(
                        admin, origin, candidate, QueryApprovalForm.fromSubmission(submission)));
    }

    ClickResponse saveProposal(DatabaseGrant admin, String proposalId) {
        return proposals
                .findUnsavedProposal(KnowledgeService.getScope(admin), proposalId)
                .map(proposal -> applyToApprovalCandidate(
                        admin, proposal.origin(), candidate -> saveVerifiedQuestion(admin, proposal, candidate)))
                .orElse(CANDIDATE_NOT_FOUND);
    }

    private ClickResponse saveVerifiedQuestion(
            DatabaseGrant admin, QueryVerificationProposal proposal, QueryApprovalCandidate candidate) {
        VerifiedQuestion verified = proposal.verified();
        if (!computeDefinitionsDigest(knowledgeService.loadSnapshot(admin), verified)
                .equals(proposal.definitionsDigest())) {
            return reopenForm(
                    admin,
                    proposal,
                    List.of(
                            "Nothing was saved, because a definition that this question uses has changed since the preview."));
        }
        knowledgeService.applyKnowledgeEdit(
                admin,
                (proposal.wrongSql().isEmpty() ? "Verified " : "Corrected ")
                        + KnowledgeEntryFormatter.quoteText(verified.question()) + ": " + verified.sql(),
                before -> candidate
                        .replacedQuestion()
                        .map(replacedQuestion -> before.withoutQuestion(replacedQuestion.question()))
                        .orElse(before)
                        .mergeKnowledge(new KnowledgeBase(List.of(), List.of(verified))));
        candidateResolver.resolveFeedback(admin, candidate);
        proposals.markProposalSaved(proposal);
        List<ReplyPart> parts = new ArrayList<>();
        parts.add(ReplyPart.createParagraph(KnowledgeEntryFormatter.quoteText(verified.question())
                + " is verified. Whoever asks it now gets this SQL, with your name on the answer."));
        int pausedCount = recurringQueryPauser.pauseMatchingQueries(admin, proposal.wrongSql());
        if (pausedCount > 0) {
            parts.add(ReplyPart.createParagraph("I have paused " + TextFormatter.formatCount(pausedCount, "schedule")
                    + " that ran the wrong SQL, and written to each owner."));
        }
        parts.addAll(correctionPublisher.offerCorrection(admin, proposal));
        return new ShowViewResponse(new View("Verified", parts));
    }

    private ClickResponse validateAndPreviewQuery(
            DatabaseGrant admin, String origin, QueryApprovalCandidate candidate, QueryApprovalForm form) {
        Optional<String> questionError = knowledgeService.isQuestionDefinedInFile(admin, form.question())
                ? Optional.of(
                        "This question comes from the knowledge file. Ask whoever runs Tabletalk to change it there.")
                : form.validateQuestion(candidate).or(() -> validateChannelScope(admin, candidate, form.question()));
        if (questionError.isPresent()) {
            return new FormErrorsResponse(Map.of(QueryApprovalForm.QUESTION_FIELD, questionError.get()));
        }
        try {
            return switch (admin.validateSql(form.sql())) {
                case ValidationFailure(Problem problem) -> createSqlFieldError(problem.message());
                case ValidationSuccess(ValidatedQuery query) -> runPreviewQuery(admin, origin, candidate, form, query);
            };
        } catch (OutageException e) {
            return createSqlFieldError(ProblemMessageFormatter.formatProblem(e.toProblem()));
        }
    }

    private ClickResponse runPreviewQuery(
            DatabaseGrant admin,
            String origin,
            QueryApprovalCandidate candidate,
            QueryApprovalForm form,
            ValidatedQuery validated) {
        DateValidationResult dateValidation = RelativeDateValidator.validateRelativeDates(form.question(), validated);
        if (dateValidation instanceof StaleDateRange(String reason)) {
            return createSqlFieldError(reason);
        }
        ResultLabels labels = candidate.query().labels();
        var query = new ReplayableQuery(
                validated.getSql(),
                SqlTokenComparer.redactStoredValues(validated.getSql(), candidate.query()),
                new ResultLabels(form.title(), labels.language(), labels.columns()));
        return switch (queryService.replayQuery(
                admin,
                query,
                clock.instant().atZone(admin.getTimeZone()),
                "Previewed " + KnowledgeEntryFormatter.quoteText(form.question()))) {
            case Outcome.Answered answer -> {
                KnowledgeBaseSnapshot snapshot = knowledgeService.loadSnapshot(admin);
                QueryVerificationProposal proposal =
                        buildProposal(admin, origin, candidate, form.question(), answer.query(), validated.usesClock());
                proposals.addProposal(KnowledgeService.getScope(admin), proposal, clock.instant());
                yield new ShowViewResponse(renderPreview(admin, proposal, answer, dateValidation, snapshot));
            }
            case NeedsClarification clarification -> createSqlFieldError(describeClarification(clarification));
            case UnanswerableOutcome unanswerable -> createSqlFieldError(unanswerable.reason());
            case RefusedOutcome refusedOutcome ->
                createSqlFieldError(refusedOutcome.problem().message());
            case FailedOutcome failedOutcome -> createSqlFieldError(describeFailure(failedOutcome.problem()));
        };
    }

    /// Returns the form error for SQL whose literal matches several stored values.
    static String describeClarification(NeedsClarification clarification) {
        return clarification.question() + " Write one of these in the SQL: "
                + clarification.choices().stream()
                        .map(ClarificationChoice::label)
                        .collect(Collectors.joining(", "));
    }

    /// Returns the form error for SQL that failed with `problem`.
    static String describeFailure(Problem problem) {
        return problem.hasRepairableCode() || problem.code() == ProblemCode.INVALID_TABLE_FILTER
                ? problem.message()
                : ProblemMessageFormatter.formatProblem(problem);
    }

    private QueryVerificationProposal buildProposal(
            DatabaseGrant admin,
            String origin,
            QueryApprovalCandidate candidate,
            String question,
            ReplayableQuery query,
            boolean usesClock) {
        KnowledgeBaseSnapshot snapshot = knowledgeService.loadSnapshot(admin);
        KnowledgeBase activeKnowledge = snapshot.toActiveKnowledge().selectChannel(Optional.empty());
        List<String> usedTerms =
                activeKnowledge.findMentionedTerms(question + "\n" + String.join("\n", candidate.context()));
        var verified = new VerifiedQuestion(
                question,
                query.sql(),
                query.draftedSql(),
                query.labels(),
                usedTerms,
                admin.getPrincipal().name());
        List<String> wrongSql = Stream.concat(
                        Stream.of(candidate.deliveredSql()),
                        snapshot
                                .findVerifiedQuestionEntry(question)
                                .map(entry -> entry.verified().sql())
                                .stream())
                .map(sql -> normalizeSql(admin, sql))
                .filter(sql -> !SqlTokenComparer.hasSameTokens(sql, query.sql()))
                .distinct()
                .toList();
        return new QueryVerificationProposal(
                UUID.randomUUID(), verified, origin, computeDefinitionsDigest(snapshot, verified), wrongSql, usesClock);
    }

    /// Returns `sql` as rewritten by the guard, or unchanged if it is rejected. Answers are stored with rewritten
    /// SQL, whereas the SQL of an imported question may not have been rewritten.
    private static String normalizeSql(DatabaseGrant admin, String sql) {
        return admin.validateSql(sql) instanceof ValidationSuccess(ValidatedQuery query) ? query.getSql() : sql;
    }

    private static View renderPreview(
            DatabaseGrant admin,
            QueryVerificationProposal proposal,
            Outcome.Answered answer,
            DateValidationResult dateValidation,
            KnowledgeBaseSnapshot snapshot) {
        VerifiedQuestion verified = proposal.verified();
        ResultPresentation presentation = answer.presentation();
        List<ReplyPart> parts = new ArrayList<>();
        parts.add(ReplyPart.createNote("Nothing is saved yet. Asked today, "
                + KnowledgeEntryFormatter.quoteText(verified.question()) + " would get:"));
        parts.add(ReplyPart.createParagraph(presentation.finding()));
        if (presentation.table().totalRowCount()
                        * presentation.table().headers().size()
                > 1) {
            parts.add(new TablePart(presentation
                    .table()
                    .truncateToSize(
                            MAX_PREVIEW_ROWS, presentation.table().headers().size())));
        }
        if (!presentation.receipt().isBlank()) {
            parts.add(ReplyPart.createNote(presentation.receipt()));
        }
        answer.caveats().forEach(caveat -> parts.add(ReplyPart.createWarning(caveat.message())));
        if (dateValidation instanceof DateRangeWarning(String warning)) {
            parts.add(ReplyPart.createWarning(warning));
        }
        snapshot.findVerifiedQuestionEntry(verified.question())
                .filter(entry ->
                        !SqlTokenComparer.hasSameTokens(entry.verified().sql(), verified.sql()))
                .ifPresent(entry -> parts.add(ReplyPart.createWarning(
                        "This replaces the SQL that " + entry.verified().verifiedBy() + " verified.")));
        parts.add(ReplyPart.createCodeBlock(verified.sql()));
        snapshot.toActiveKnowledge()
                .selectChannel(Optional.empty())
                .findRequiredDefinitions(verified)
                .forEach(definition -> parts.add(ReplyPart.createNote("It should agree with "
                        + KnowledgeEntryFormatter.quoteText(definition.term()) + ": " + definition.meaning())));
        parts.add(ReplyPart.createButtonGroup(
                KnowledgeScreenAction.SAVE.createButton("Save as verified", admin, proposal.id()),
                KnowledgeScreenAction.REVISE.createButton("Edit", admin, proposal.id())));
        return new View("Preview", parts);
    }

    private ClickResponse reopenForm(DatabaseGrant admin, QueryVerificationProposal proposal, List<String> warnings) {
        QueryApprovalForm form = QueryApprovalForm.of(
                proposal.verified().question(), QueryApprovalCandidateResolver.toReplayableQuery(proposal.verified()));
        return applyToApprovalCandidate(
                admin, proposal.origin(), candidate -> form.openForm(admin, proposal.origin(), candidate, warnings));
    }

    private ClickResponse applyToApprovalCandidate(
            DatabaseGrant admin, String origin, Function<QueryApprovalCandidate, ClickResponse> handler) {
        return candidateResolver.findCandidate(admin, origin).map(handler).orElse(CANDIDATE_NOT_FOUND);
    }

    /// Returns a digest of the definitions that `verified` requires, and of what the semantic model
    /// computes.
    private static String computeDefinitionsDigest(KnowledgeBaseSnapshot snapshot, VerifiedQuestion verified) {
        return KnowledgeEntryFormatter.computeDigest(
                new KnowledgeBase(snapshot.definitions(), List.of()).findRequiredDefinitions(verified)
                        + SemanticEntryDigest.computeDigests(snapshot.semanticSources()).stream()
                                .map(SemanticEntryDigest::digest)
                                .collect(Collectors.joining()));
    }

    /// Returns an error if an answer of `candidate` used the meaning that a term has only in its
    /// channel.
    private Optional<String> validateChannelScope(
            DatabaseGrant admin, QueryApprovalCandidate candidate, String question) {
        KnowledgeBase knowledge = knowledgeService.loadSnapshot(admin).toActiveKnowledge();
        var verified = new VerifiedQuestion(question, "", "", ResultLabels.NONE, candidate.context(), "");
        return candidate.answers().stream()
                .flatMap(answer ->
                        knowledge.findScopedTerm(verified, answer.getTermScope().channel()).stream())
                .findFirst()
                .map(
                        term -> "This answer cannot be verified: " + KnowledgeEntryFormatter.quoteText(term)
                                + " has its own meaning in the channel where it was asked, and a verified question uses the common one. Change that channel's meaning instead.");
    }

    private static ClickResponse createSqlFieldError(String reason) {
        return new FormErrorsResponse(Map.of(QueryApprovalForm.SQL_FIELD, reason));
    }
}
