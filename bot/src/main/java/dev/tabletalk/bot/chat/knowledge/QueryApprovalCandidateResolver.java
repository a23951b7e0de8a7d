package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.bot.chat.conversation.ChatTurnStore;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot.VerifiedQuestionEntry;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.semantic.query.MetricQuery.DimensionFilter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// Encodes the subject of a review button as an origin string, and resolves that string to an [QueryApprovalCandidate].
final class QueryApprovalCandidateResolver {
    private static final String ANSWER_PREFIX = "a";
    private static final String CORRECTED_ANSWER_PREFIX = "m";
    private static final String VERIFIED_QUESTION_PREFIX = "v";

    private final KnowledgeService knowledgeService;
    private final ChatTurnStore turnStore;
    private final FeedbackStore feedback;

    QueryApprovalCandidateResolver(KnowledgeService knowledgeService, ChatTurnStore turnStore, FeedbackStore feedback) {
        this.knowledgeService = knowledgeService;
        this.turnStore = turnStore;
        this.feedback = feedback;
    }

    /// Returns the origin that selects the SQL of `answer` itself.
    static String encodeAnswerOrigin(ChatTurn answer) {
        return ANSWER_PREFIX + answer.id();
    }

    /// Returns the origin that selects the question of `answer` with the SQL of the follow-up that corrected it.
    static String encodeCorrectedOrigin(ChatTurn answer) {
        return CORRECTED_ANSWER_PREFIX + answer.id();
    }

    static String encodeVerifiedOrigin(VerifiedQuestion verified) {
        return VERIFIED_QUESTION_PREFIX + KnowledgeEntryFormatter.computeDigest(verified.getNormalizedKey());
    }

    /// Returns the candidate for `origin`, or empty if it has expired, has been unverified, or belongs to another
    /// database.
    Optional<QueryApprovalCandidate> findCandidate(DatabaseGrant grant, String origin) {
        if (origin.startsWith(VERIFIED_QUESTION_PREFIX)) {
            return knowledgeService.loadSnapshot(grant).entries().stream()
                    .map(VerifiedQuestionEntry::verified)
                    .filter(verified -> encodeVerifiedOrigin(verified).equals(origin))
                    .findFirst()
                    .map(QueryApprovalCandidateResolver::fromVerifiedQuestion);
        }
        return turnStore
                .findTurn(grant.getPrincipal().workspace(), origin.replaceFirst("^.", ""))
                .filter(turn ->
                        turn.getQuery().isPresent() && turn.getDatabaseId().equals(Optional.of(grant.getDatabaseId())))
                .map(answer -> buildAnswerCandidate(answer, origin.startsWith(CORRECTED_ANSWER_PREFIX)));
    }

    /// Removes the answers of `candidate` from the review queue, along with other answers that have the same
    /// question and SQL.
    void resolveFeedback(DatabaseGrant grant, QueryApprovalCandidate candidate) {
        candidate.answers().forEach(answer -> feedback.deleteFeedback(answer.id()));
        String key = VerifiedQuestion.normalizeQuestion(candidate.question());
        feedback.findAnswersBySql(KnowledgeService.getScope(grant), candidate.deliveredSql()).stream()
                .filter(duplicateAnswer -> VerifiedQuestion.normalizeQuestion(duplicateAnswer.question())
                        .equals(key))
                .forEach(duplicateAnswer -> feedback.deleteFeedback(duplicateAnswer.id()));
    }

    static ReplayableQuery toReplayableQuery(VerifiedQuestion verified) {
        return new ReplayableQuery(verified.sql(), verified.draftedSql(), verified.labels());
    }

    private static QueryApprovalCandidate fromVerifiedQuestion(VerifiedQuestion verified) {
        return new QueryApprovalCandidate(
                verified.question(),
                toReplayableQuery(verified),
                verified.uses(),
                List.of(),
                verified.sql(),
                List.of(),
                Optional.of(verified));
    }

    private QueryApprovalCandidate buildAnswerCandidate(ChatTurn answer, boolean includeCorrection) {
        var wrongAnswerTurnFinder = new WrongAnswerTurnFinder(feedback.findAdjacentTurns(answer));
        List<ChatTurn> answers = Stream.concat(
                        Stream.of(answer),
                        wrongAnswerTurnFinder.findCorrectedAnswer(answer).filter(_ -> includeCorrection).stream())
                .toList();
        return new QueryApprovalCandidate(
                answer.followUp() ? "" : answer.question(),
                answers.getLast().getQuery().orElseThrow(),
                Stream.of(
                                wrongAnswerTurnFinder.getPrecedingQuestions(answer).stream(),
                                answers.stream().map(ChatTurn::question),
                                answers.getLast().getQuery().flatMap(ReplayableQuery::metricQuery).stream()
                                        .flatMap(query -> Stream.of(
                                                        query.metrics().stream(),
                                                        query.groupBy().stream(),
                                                        query.filters().stream().map(DimensionFilter::dimension))
                                                .flatMap(Function.identity())))
                        .flatMap(Function.identity())
                        .toList(),
                answers.stream()
                        .filter(ChatTurn::followUp)
                        .map(ChatTurn::question)
                        .toList(),
                answer.getQuery().orElseThrow().sql(),
                answers,
                Optional.empty());
    }
}
