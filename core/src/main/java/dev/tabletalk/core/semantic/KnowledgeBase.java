package dev.tabletalk.core.semantic;

import dev.tabletalk.core.retrieval.SearchTermAnalyzer;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The definitions, verified questions and semantic model of one database. Immutable. Reuse
/// instances, because the constructor indexes the questions.
public final class KnowledgeBase {
    public static final KnowledgeBase NONE = new KnowledgeBase(List.of(), List.of());

    private static final double MIN_SIMILARITY = 0.4;

    private final List<TermDefinition> definitions;
    private final List<VerifiedQuestion> verifiedQuestions;
    private final SemanticModel semanticModel;
    private final Map<String, VerifiedQuestion> questionsByKey = new HashMap<>();
    private final Set<String> suspendedQuestionKeys;
    private final Set<String> scopedChannelIds;
    private final Map<Optional<String>, KnowledgeBase> knowledgeByChannel = new ConcurrentHashMap<>();

    public KnowledgeBase(List<TermDefinition> definitions, List<VerifiedQuestion> verifiedQuestions) {
        this(definitions, verifiedQuestions, SemanticModel.NONE);
    }

    public KnowledgeBase(
            List<TermDefinition> definitions, List<VerifiedQuestion> verifiedQuestions, SemanticModel semanticModel) {
        this(definitions, verifiedQuestions, semanticModel, Set.of());
    }

    private KnowledgeBase(
            List<TermDefinition> definitions,
            List<VerifiedQuestion> verifiedQuestions,
            SemanticModel semanticModel,
            Set<String> suspendedQuestionKeys) {
        this.suspendedQuestionKeys = suspendedQuestionKeys;
        this.semanticModel = semanticModel;
        this.definitions = List.copyOf(definitions);
        this.verifiedQuestions = List.copyOf(verifiedQuestions);
        verifiedQuestions.forEach(question -> questionsByKey.putIfAbsent(question.getNormalizedKey(), question));
        scopedChannelIds = Stream.of(
                        definitions.stream().map(TermDefinition::channels),
                        semanticModel.metrics().stream().map(MetricDefinition::channels),
                        semanticModel.dimensions().stream().map(DimensionDefinition::channels))
                .flatMap(channelLists -> channelLists.flatMap(List::stream))
                .collect(Collectors.toUnmodifiableSet());
    }

    /// Returns the knowledge that applies in the channel `channelId`, or outside chat if it is empty.
    /// Returns the same instance for each call with that channel, and one instance for all channels
    /// without terms.
    public KnowledgeBase selectChannel(Optional<String> channelId) {
        return scopedChannelIds.isEmpty()
                ? this
                : knowledgeByChannel.computeIfAbsent(
                        channelId.filter(scopedChannelIds::contains),
                        scopedId -> new ChannelKnowledgeSelector(this, scopedId).selectKnowledge());
    }

    /// Returns a term that `verified` depends on and that has its own meaning in the channel
    /// `channelId`.
    public Optional<String> findScopedTerm(VerifiedQuestion verified, String channelId) {
        return new ChannelKnowledgeSelector(this, Optional.of(channelId))
                .createDependencyFinder()
                .findUsedTerm(verified);
    }

    /// Returns the ids of the channels to which a term is scoped.
    public Set<String> getScopedChannelIds() {
        return scopedChannelIds;
    }

    public List<TermDefinition> getUnscopedDefinitions() {
        return definitions.stream()
                .filter(definition -> definition.channels().isEmpty())
                .toList();
    }

    public KnowledgeBase withDefinitions(List<TermDefinition> newDefinitions) {
        return new KnowledgeBase(newDefinitions, verifiedQuestions, semanticModel, suspendedQuestionKeys);
    }

    public KnowledgeBase withVerifiedQuestions(List<VerifiedQuestion> newQuestions) {
        return new KnowledgeBase(definitions, newQuestions, semanticModel, suspendedQuestionKeys);
    }

    public KnowledgeBase withSemanticModel(SemanticModel newModel) {
        return new KnowledgeBase(definitions, verifiedQuestions, newModel, suspendedQuestionKeys);
    }

    /// Returns a copy that knows `questions` to be suspended, but does not use their SQL.
    public KnowledgeBase withSuspendedQuestions(List<VerifiedQuestion> questions) {
        return new KnowledgeBase(
                definitions,
                verifiedQuestions,
                semanticModel,
                questions.stream().map(VerifiedQuestion::getNormalizedKey).collect(Collectors.toUnmodifiableSet()));
    }

    /// Returns whether `question` has been verified, even if it is suspended.
    public boolean isVerifiedOrSuspended(String question) {
        String key = VerifiedQuestion.normalizeQuestion(question);
        return questionsByKey.containsKey(key) || suspendedQuestionKeys.contains(key);
    }

    public SemanticModel getSemanticModel() {
        return semanticModel;
    }

    public List<TermDefinition> getDefinitions() {
        return definitions;
    }

    public List<VerifiedQuestion> getVerifiedQuestions() {
        return verifiedQuestions;
    }

    /// Returns the verified question that equals `question` after normalization. A different year, name or
    /// negation does not match.
    public Optional<VerifiedQuestion> findVerifiedQuestion(String question) {
        return Optional.ofNullable(questionsByKey.get(VerifiedQuestion.normalizeQuestion(question)));
    }

    /// Returns the definitions that `question` depends on: those that its text mentions and those listed in its
    /// `uses`.
    public List<TermDefinition> findRequiredDefinitions(VerifiedQuestion question) {
        return findRelevantDefinitions(question.question() + "\n" + String.join("\n", question.uses()));
    }

    /// Returns the definitions whose terms occur in `text` and, transitively, in the meanings of those
    /// definitions.
    public List<TermDefinition> findRelevantDefinitions(String text) {
        Set<String> words = new HashSet<>(SearchTermAnalyzer.extractTerms(text));
        Set<TermDefinition> used = new HashSet<>();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (TermDefinition definition : definitions) {
                if (!used.contains(definition) && isTermMentioned(definition.term(), text, words)) {
                    used.add(definition);
                    changed |= words.addAll(SearchTermCache.getTerms(definition.meaning()));
                }
            }
        }
        return definitions.stream().filter(used::contains).toList();
    }

    /// Returns the terms of the relevant definitions, and the metrics and dimensions that `text` names.
    public List<String> findMentionedTerms(String text) {
        Set<String> words = SearchTermCache.getTerms(text);
        Stream<String> modelTerms = Stream.concat(
                        semanticModel.metrics().stream().map(MetricDefinition::name),
                        semanticModel.dimensions().stream().map(DimensionDefinition::name))
                .filter(name -> isTermMentioned(name, text, words));
        return Stream.concat(findRelevantDefinitions(text).stream().map(TermDefinition::term), modelTerms)
                .distinct()
                .toList();
    }

    /// Returns whether `term` occurs in `text`, whose analyzed words are `words`.
    static boolean isTermMentioned(String term, String text, Set<String> words) {
        Set<String> termWords = SearchTermCache.getTerms(term);
        // The analyzer drops a term such as "IT" as a stop word and indexes Chinese text as bigrams, so such terms are
        // matched as substrings.
        boolean needsSubstringMatch = termWords.isEmpty() || term.length() == 1;
        return needsSubstringMatch ? text.contains(term) : words.containsAll(termWords);
    }

    /// Returns at most `limit` verified questions that are most similar to `question`, as examples for the prompt.
    public List<VerifiedQuestion> findSimilarExamples(String question, int limit) {
        Set<String> words = Set.copyOf(SearchTermAnalyzer.extractTerms(question));
        record ScoredVerifiedQuestion(VerifiedQuestion example, double similarity) {}
        return verifiedQuestions.stream()
                .map(example -> new ScoredVerifiedQuestion(
                        example, computeDiceSimilarity(words, SearchTermCache.getTerms(example.question()))))
                .filter(scoredVerifiedQuestion -> scoredVerifiedQuestion.similarity() >= MIN_SIMILARITY)
                .sorted(Comparator.comparingDouble(ScoredVerifiedQuestion::similarity)
                        .reversed())
                .limit(limit)
                .map(ScoredVerifiedQuestion::example)
                .toList();
    }

    /// Returns the Dice coefficient of two term sets, from 0 to 1.
    private static double computeDiceSimilarity(Set<String> left, Set<String> right) {
        long sharedCount = left.stream().filter(right::contains).count();
        return sharedCount == 0 ? 0 : 2.0 * sharedCount / (left.size() + right.size());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KnowledgeBase that
                && definitions.equals(that.definitions)
                && verifiedQuestions.equals(that.verifiedQuestions)
                && semanticModel.equals(that.semanticModel)
                && suspendedQuestionKeys.equals(that.suspendedQuestionKeys);
    }

    @Override
    public int hashCode() {
        return Objects.hash(definitions, verifiedQuestions, semanticModel, suspendedQuestionKeys);
    }
}
