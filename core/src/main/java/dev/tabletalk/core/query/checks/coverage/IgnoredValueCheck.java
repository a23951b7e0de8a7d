package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.query.checks.AskedQuestion;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.QuestionWording;
import dev.tabletalk.core.query.checks.QuestionWords;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.query.checks.coverage.ValueMentionFinder.ValueMention;
import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.retrieval.SearchTermAnalyzer;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.sql.analyzer.ComparisonPredicate;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.UnaryOperation;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation;
import dev.tabletalk.core.sql.ast.SelectItem;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import dev.tabletalk.core.text.TextFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Detects a stored value or a flag that the question names and that the query does not filter on.
final class IgnoredValueCheck {
    private static final int MAX_PROBED_COLUMNS = 2;

    /// Words that questions use in their ordinary sense. They name a value only beside the name of its
    /// column.
    private static final Set<String> COMMON_WORDS = WordSetParser.parseWords("""
            all other total overall average number count sum amount value share rate percent percentage new old first
            last latest next previous current top best most least high low medium large small long short full more less
            no none not yes true false one two three only both different distinct unique same each every any some many
            sale revenue income cost profit spend business company general list show return get find name data record
            day week month quarter year daily weekly monthly quarterly yearly annual today time date
            highest lowest largest smallest biggest greatest longest oldest earliest maximum minimum ascending descending
            normal standard regular typical usual inside outside team
            placed created made received sent issued booked opened sold recorded registered added
            """);

    /// Ends the text before a word that is a grouping, or a value that the asker does not want as a
    /// filter.
    private static final Pattern NO_FILTER_PREFIX = Pattern.compile(
            "(?is).*\\b((per|each|every|which|what)|(includ\\w+|incl|even|whether|regardless|not (just|only)|instead of"
                    + "|rather than|such as|e\\.g|(remove|drop|forget) the)\\b[^,?;]*)\\W*");

    /// Ends the text before a verb, such as "open" in "How many tickets did customers open?".
    private static final Pattern VERB_PREFIX =
            Pattern.compile("(?is).*\\b(did|do|will|can) (we|i|you|they|(the |our )?\\p{L}+s) ");

    private static final Pattern NEGATION_PREFIX =
            Pattern.compile("(?is).*" + QuestionWording.NEGATION_REGEX + "[^,?;]{0,30}");

    private final CheckContext checkContext;
    private final ResolvedQuery query;
    private final QuestionWords words;
    private final List<ReachableTable> tables;
    private final Set<String> literalTerms;
    private final Set<String> nameTerms;
    private final List<String> definitions;

    IgnoredValueCheck(CheckContext checkContext, AskedQuestion question) {
        this.checkContext = checkContext;
        this.query = checkContext.getQuery();
        this.words = new QuestionWords(question.removePeriodPhrases(checkContext.now()));
        this.tables = ReachableTable.findReachableTables(checkContext);
        this.definitions = question.findMentionedDefinitions();
        this.literalTerms = collectLiteralTerms(query);
        this.nameTerms = Stream.of(
                        tables.stream()
                                .filter(table -> !table.hasOneToManyJoin())
                                .flatMap(table -> table.table().getVisibleColumns().stream())
                                .map(Column::name),
                        tables.stream().map(table -> table.table().name().name()),
                        query.getReferencedTables().stream()
                                .map(table -> table.name().schema()),
                        question.findMentionedDefinitions().stream().map(AskedQuestion::extractDefinedTerm))
                .flatMap(names -> names)
                .flatMap(name -> QuestionWords.extractTerms(name).stream())
                .collect(Collectors.toSet());
    }

    Stream<Caveat> findCaveats() {
        List<String> nameStems = SearchTermAnalyzer.extractTerms(String.join(" ", nameTerms));
        List<ValueMention> mentions = new ValueMentionFinder(checkContext, words, tables)
                .findMentions(index -> isInLiteral(index)
                        || isCommonWord(index)
                        || nameStems.containsAll(SearchTermAnalyzer.extractTerms(words.getTerm(index))));
        Map<Integer, List<ValueMention>> mentionsByStart = mentions.stream()
                .collect(Collectors.groupingBy(ValueMention::start, TreeMap::new, Collectors.toList()));
        Stream<ValueMention> ignoredValues = mentionsByStart.values().stream()
                .filter(readings -> readings.stream().noneMatch(this::isUsedByQuery))
                .flatMap(readings ->
                        readings.stream().filter(this::isMeantAsFilter).limit(1));
        List<ValueMention> flagMentions = new FlagMentionFinder(checkContext, words, tables).findMentions();
        List<ValueMention> allMentions =
                Stream.concat(mentions.stream(), flagMentions.stream()).toList();
        return Stream.concat(ignoredValues, flagMentions.stream().filter(this::isIgnoredFlag))
                .collect(Collectors.groupingBy(
                        mention -> new SourceColumn(
                                mention.table().table().name(), mention.column().name()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .limit(MAX_PROBED_COLUMNS)
                .filter(ignored -> probeForChangedResult(ignored.getFirst(), allMentions))
                .map(this::createCaveat);
    }

    /// Returns the terms of the string literals, except for those that only label an output column.
    private static Set<String> collectLiteralTerms(ResolvedQuery query) {
        List<Expression> labels =
                query.findNodes(SelectItem.class).map(SelectItem::expression).toList();
        boolean hasSetOperation = query.findNodes(SetOperation.class).findAny().isPresent();
        return query.findNodes(Literal.class)
                .filter(literal -> hasSetOperation || !labels.contains(literal))
                .flatMap(literal -> Stream.concat(
                        QuestionWords.extractTerms(literal.value()).stream(),
                        new QuestionWords(literal.value()).getTerms().stream()))
                .collect(Collectors.toSet());
    }

    private boolean isInLiteral(int index) {
        return literalTerms.contains(words.getTerm(index));
    }

    private boolean isCommonWord(int index) {
        return COMMON_WORDS.contains(words.getTerm(index))
                || SearchTermAnalyzer.extractTerms(words.getText(index, index + 1))
                        .isEmpty();
    }

    private boolean isSchemaName(int index) {
        return nameTerms.contains(words.getTerm(index));
    }

    private boolean isUsedByQuery(ValueMention mention) {
        if (IntStream.range(mention.start(), mention.end()).allMatch(this::isInLiteral)
                || literalTerms.containsAll(QuestionWords.extractTerms(mention.value()))
                || checkContext.getBlocks().stream()
                        .flatMap(block -> block.getSelect().groupBy().stream())
                        .anyMatch(key -> readsColumn(query.resolveKeyExpression(key), mention))) {
            return true;
        }
        // "In EUR" names the unit of a query that converts currencies.
        if (isCurrencyColumn(mention.column().name())
                && findEqualities(mention).isEmpty()
                && query.collectSourceColumns(query.getSyntaxTree()).stream()
                        .anyMatch(column -> isCurrencyColumn(column.column()))) {
            return true;
        }
        // Any other condition on the column may select the value, as `status <> 'closed'` does for "open".
        List<ComparisonPredicate> equalities = findEqualities(mention);
        return (isNegated(mention) && !equalities.isEmpty())
                || checkContext.analysis().getComparisons().stream()
                        .anyMatch(comparison -> readsColumn(comparison.operand(), mention)
                                && !equalities.contains(comparison)
                                && query.findEqualityOperands(comparison.predicate())
                                        .isEmpty())
                || query.findNodes(UnaryOperation.class).anyMatch(negation -> readsColumn(negation, mention));
    }

    private boolean isIgnoredFlag(ValueMention mention) {
        return IntStream.range(mention.start(), mention.end())
                        .anyMatch(index -> !isInLiteral(index) && !isCommonWord(index))
                && definitions.stream()
                        .noneMatch(
                                definition -> QuestionWords.extractTerms(AskedQuestion.extractDefinedTerm(definition))
                                        .contains(words.getTerm(mention.start())))
                && !isExcludedRowFlag(mention)
                && isInFilterPosition(mention.start());
    }

    /// The checks of table facts report the omission of "excluding test accounts".
    private boolean isExcludedRowFlag(ValueMention mention) {
        String phrase = words.getText(mention.start(), mention.end());
        return isNegated(mention) && Stream.of(RowFlagKind.values()).anyMatch(kind -> kind.isMentionedIn(phrase));
    }

    private boolean isInFilterPosition(int index) {
        boolean isGrouping = words.getTerm(index - 1).equals("by") && !words.isProperName(index);
        return !isGrouping
                && !VERB_PREFIX.matcher(words.getTextBefore(index)).matches()
                && !NO_FILTER_PREFIX.matcher(words.getTextBefore(index)).matches();
    }

    private static boolean isCurrencyColumn(String name) {
        return QuestionWords.extractTerms(name).contains("currency");
    }

    private boolean isMeantAsFilter(ValueMention mention) {
        int start = mention.start();
        List<String> columnTerms = QuestionWords.extractTerms(mention.column().name());
        boolean besideColumnName = Stream.of(start - 2, start - 1, mention.end())
                .anyMatch(index -> columnTerms.contains(words.getTerm(index)) && !isCommonWord(index));
        boolean isOrdinaryPhrase = mention.end() - start > 1
                ? IntStream.range(start, mention.end()).allMatch(index -> isSchemaName(index) || isCommonWord(index))
                        && IntStream.range(start, mention.end()).anyMatch(index -> !isCommonWord(index))
                : isSchemaName(start)
                        || (isCommonWord(start) && !besideColumnName && !isAcronym(start))
                        || words.getTerm(start).matches("\\d+|\\p{L}");

        // A child table has many unrelated categories, so an ordinary word is not enough to bring it in.
        boolean isRelevantTable = !mention.table().hasOneToManyJoin()
                || besideColumnName
                || words.isProperName(start)
                || Character.isUpperCase(mention.value().charAt(0))
                || QuestionWords.extractTerms(mention.table().table().name().name())
                        .contains(words.getTerm(mention.end()));
        return !isOrdinaryPhrase
                && isRelevantTable
                && isInFilterPosition(start)
                && !(CodeNameResolver.parseCodeDefinitions(mention.column()).containsKey(mention.value())
                        && isExcludedRowFlag(mention));
    }

    private boolean isAcronym(int index) {
        return words.getText(index, index + 1).matches("\\p{Lu}{2,}");
    }

    private boolean isNegated(ValueMention mention) {
        return NEGATION_PREFIX.matcher(words.getTextBefore(mention.start())).matches();
    }

    private boolean readsColumn(Expression expression, ValueMention mention) {
        var column = new SourceColumn(
                mention.table().table().name(), mention.column().name());
        return expression
                .findNodesOutsideSubqueries(ColumnReference.class)
                .flatMap(reference -> query.findField(reference).stream())
                .anyMatch(field -> field.origins().contains(column));
    }

    /// Returns the `=` and `IN` comparisons of the mentioned column with string literals.
    private List<ComparisonPredicate> findEqualities(ValueMention mention) {
        return checkContext.analysis().getComparisons().stream()
                .filter(comparison -> comparison.operator().equals("=")
                        && !(comparison.predicate() instanceof CaseExpression)
                        && query.findTableField(comparison.operand()).isPresent()
                        && readsColumn(comparison.operand(), mention)
                        && comparison.values().stream()
                                .allMatch(value -> value.findStringLiteral().isPresent()))
                .toList();
    }

    /// Filters the column of `ignored` on all of its mentioned values, in place of any other values.
    private boolean probeForChangedResult(ValueMention ignored, List<ValueMention> mentions) {
        boolean negated = isNegated(ignored);
        String values = mentions.stream()
                .filter(mention -> mention.column().equals(ignored.column()) && isNegated(mention) == negated)
                .map(mention -> SqlQuoter.quoteLiteral(mention.value()))
                .distinct()
                .collect(Collectors.joining(", "));
        UnaryOperator<String> predicate = column -> "(%s)::text IN (%s)".formatted(column, values);
        List<ComparisonPredicate> equalities = findEqualities(ignored);
        QueryTextRewriter variant = equalities.isEmpty()
                ? ignored.table().addFilter(ignored.column(), predicate, negated)
                : checkContext.createRewriter();
        equalities.forEach(equality ->
                variant.replaceNode(equality.predicate(), predicate.apply(query.getSourceText(equality.operand()))));
        return SoundRewrite.changesResult(checkContext, variant.renderQuery());
    }

    /// Quotes only the asker's words, because the stored value may be withheld from the model provider.
    private Caveat createCaveat(List<ValueMention> ignored) {
        ValueMention first = ignored.getFirst();
        String phrases = TextFormatter.formatList(ignored.stream()
                .map(mention -> TextFormatter.quoteText(words.getText(mention.start(), mention.end())))
                .distinct()
                .toList());
        return Caveat.createRepairableCaveat(
                CaveatCode.VALUE_IGNORED,
                "You mentioned %s, but this answer does not take that into account.".formatted(phrases),
                "The question mentions %s, which matches the column %s.%s or a value of it, but no condition uses it. Add or correct the filter, unless the question means something else by it."
                        .formatted(
                                phrases,
                                first.table().table().name().name(),
                                first.column().name()));
    }
}
