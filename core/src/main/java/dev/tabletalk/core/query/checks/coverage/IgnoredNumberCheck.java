package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.query.checks.AskedQuestion;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.QuestionWords;
import dev.tabletalk.core.query.checks.ResultShapeCheck;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ComparisonPredicate;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.SelectQuery;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Detects a row count, threshold or identifier that the question names and that the query does not
/// contain.
final class IgnoredNumberCheck {
    private static final int MAX_CHECKED_NUMBERS = 10;
    private static final List<String> NUMBER_WORDS = List.of(
            "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
                    .split(" "));

    private static final Pattern NUMBER =
            Pattern.compile("(?i)(?<![\\p{L}\\d.,/:_-])(?<number>\\d{1,3}(?:,\\d{3})+(?:\\.\\d+)?"
                    + "|\\d{1,15}(?:\\.\\d+)?|" + String.join("|", NUMBER_WORDS)
                    + ")(?:\\s?(?<scale>k|thousand|m|million|bn|billion))?(?![\\p{L}\\d]|[.,/:-]\\d)");

    private static final Pattern RANK_PREFIX =
            Pattern.compile("(?is).*\\b(top|bottom|first|last|latest|best|worst|largest|biggest|smallest|highest|lowest"
                    + "|(which|what are|who are|list|show( me)?|give me)( the| our)?)[ -]");
    private static final Pattern RANK_SUFFIX = Pattern.compile("(?is) (\\p{L}{2,}est|best|most|least|worst|top)\\b.*");
    private static final Pattern THRESHOLD_PREFIX = Pattern.compile(
            "(?is).*(\\b(over|under|above|below|than|at least|at most|exceed\\w*|exactly|between( \\S+ and)?)|[<>]=?)\\s*\\p{Sc}?");
    private static final Pattern THRESHOLD_SUFFIX =
            Pattern.compile("(?is)(\\+|( \\p{L}+)? or (more|less|fewer|above|below|higher|lower|over|under)\\b).*");
    private static final Pattern HYPOTHESIS_PREFIX = Pattern.compile("(?is).*\\b(if|would|assuming)\\b.*");
    private static final Pattern YES_NO_PREFIX =
            Pattern.compile("(?is)\\W*(did|do|does|is|are|was|were|has|have)\\b.*");
    private static final Pattern PERCENT_SUFFIX = Pattern.compile("(?is) ?(%|per ?cent).*");

    private static final Pattern DURATION_SUFFIX =
            Pattern.compile("(?is)[ -]?(sec(ond)?|min(ute)?|hour|hr|day|week|month|quarter|year)s?\\b.*");

    /// After a number, a unit that a query may convert. It is compared only if a column is named for it.
    private static final Pattern OTHER_UNIT_SUFFIX =
            Pattern.compile("(?is)[ -]?((mile|inche|pound|lb|decimal)s?|[kmgt]b|feet|[ap]m)\\b.*");

    private static final List<Set<String>> UNIT_SPELLINGS =
            List.of(Set.of("mile", "mi"), Set.of("pound", "lb", "gbp"), Set.of("feet", "ft"));

    /// A numeric literal, or the text of an interval such as `30 days`.
    private static final Pattern NUMERIC_LITERAL = Pattern.compile("(\\d*\\.?\\d+(?:[eE]\\d\\d?)?)( \\p{L}+)?");

    /// The factors between a unit that a question uses and one that a column may store.
    private static final List<Integer> SCALE_FACTORS = List.of(1, 100, 1000, 1_000_000);

    private static final List<Integer> DURATION_FACTORS =
            List.of(1, 3, 7, 12, 24, 30, 60, 365, 1000, 1440, 3600, 60_000, 86_400, 3_600_000);

    private record NumberMention(String text, BigDecimal value, String textBefore, String textAfter) {
        boolean isRowCount() {
            return (RANK_PREFIX.matcher(textBefore).matches()
                            || RANK_SUFFIX.matcher(textAfter).matches())
                    && value.scale() <= 0
                    && !isDuration();
        }

        /// Returns whether the number is a threshold, or the percentage of a hypothetical change.
        boolean isOperand() {
            return THRESHOLD_PREFIX.matcher(textBefore).matches()
                    || THRESHOLD_SUFFIX.matcher(textAfter).matches()
                    || (isPercentage() && HYPOTHESIS_PREFIX.matcher(textBefore).matches());
        }

        boolean isDuration() {
            return DURATION_SUFFIX.matcher(textAfter).matches();
        }

        boolean isPercentage() {
            return PERCENT_SUFFIX.matcher(textAfter).matches();
        }

        /// Returns false for zero and one, which are often expressed without a literal, as by `EXISTS`,
        /// and for "the top 10%", which may be a tile or a percentile.
        boolean requiresLiteral() {
            return value.signum() > 0
                    && value.compareTo(BigDecimal.ONE) != 0
                    // "A 7-day average" describes a window, whose bounds are other numbers.
                    && !(isDuration() && textAfter.startsWith("-"))
                    && !(RANK_PREFIX.matcher(textBefore).matches() && (isPercentage() || isDuration()));
        }
    }

    private final CheckContext checkContext;
    private final ResolvedQuery query;
    private final List<NumberMention> mentions;

    /// The numbers of the whole thread and of its definitions, which justify a literal.
    private final List<BigDecimal> contextNumbers;

    IgnoredNumberCheck(CheckContext checkContext, AskedQuestion question) {
        this.checkContext = checkContext;
        this.query = checkContext.getQuery();
        this.mentions =
                findMentions(question.removePeriodPhrases(checkContext.now())).toList();
        this.contextNumbers = Stream.concat(Stream.of(question.text()), question.findMentionedDefinitions().stream())
                .flatMap(IgnoredNumberCheck::findMentions)
                .map(NumberMention::value)
                .toList();
    }

    Stream<Caveat> findCaveats() {
        return mentions.stream()
                .limit(MAX_CHECKED_NUMBERS)
                .filter(mention -> mention.requiresLiteral() && isInStoredUnit(mention))
                .filter(mention -> !isUsedByQuery(mention) && probeForChangedResult(mention))
                .limit(1)
                .map(mention -> Caveat.createRepairableCaveat(
                        CaveatCode.NUMBER_IGNORED,
                        "You mentioned the number %s, but this answer does not use it.".formatted(mention.text()),
                        "The question names the number %s, but the query does not use it. Use it as the %s."
                                .formatted(mention.text(), mention.isRowCount() ? "row limit" : "operand")));
    }

    private static Stream<NumberMention> findMentions(String text) {
        return NUMBER.matcher(text).results().map(match -> {
            String number = match.group("number").toLowerCase(Locale.ROOT).replace(",", "");
            int exponent = switch (Objects.toString(match.group("scale"), "").toLowerCase(Locale.ROOT)) {
                case "k", "thousand" -> 3;
                case "m", "million" -> 6;
                case "bn", "billion" -> 9;
                default -> 0;
            };
            BigDecimal value = NUMBER_WORDS.contains(number)
                    ? BigDecimal.valueOf(NUMBER_WORDS.indexOf(number))
                    : new BigDecimal(number);
            return new NumberMention(
                    match.group(),
                    value.movePointRight(exponent),
                    text.substring(0, match.start()),
                    text.substring(match.end()));
        });
    }

    private boolean isInStoredUnit(NumberMention mention) {
        Matcher suffix = OTHER_UNIT_SUFFIX.matcher(mention.textAfter());
        if (!suffix.matches()) {
            return true;
        }
        String unit = new QuestionWords(suffix.group(1)).getTerm(0);
        Set<String> spellings = UNIT_SPELLINGS.stream()
                .filter(terms -> terms.contains(unit))
                .findFirst()
                .orElse(Set.of(unit));
        return listSchemaTerms().anyMatch(spellings::contains);
    }

    /// Returns the terms of the names of the query's tables and of their columns.
    private Stream<String> listSchemaTerms() {
        return query.getReferencedTables().stream()
                .flatMap(table -> Stream.concat(
                        Stream.of(table.name().name()),
                        table.getVisibleColumns().stream().map(Column::name)))
                .flatMap(name -> QuestionWords.extractTerms(name).stream());
    }

    private boolean isUsedByQuery(NumberMention mention) {
        String digits = mention.value().toPlainString();
        boolean isInName = query.collectSourceColumns(query.getSyntaxTree()).stream()
                        .anyMatch(column -> containsNumber(column.toString(), digits))
                || query.getReferencedTables().stream()
                        .anyMatch(table -> containsNumber(table.name().name(), digits));
        return isInName
                || findValueLiterals()
                        .anyMatch(literal -> parseNumber(literal)
                                .map(number -> isEquivalent(number, mention))
                                .orElseGet(() -> containsNumber(literal.value(), digits)
                                        || containsNumber(literal.value(), mention.text())))
                || checkContext.analysis().getComparisons().stream()
                        .anyMatch(comparison -> isAdjacentBound(comparison, mention));
    }

    private static boolean containsNumber(String text, String number) {
        return Pattern.compile("(?i)(?<!\\d)0*" + Pattern.quote(number) + "(?!\\d)")
                .matcher(text)
                .find();
    }

    /// Returns the literals other than column ordinals and the digit counts of `round`.
    private Stream<Literal> findValueLiterals() {
        List<Expression> digitCounts = query.findNodes(FunctionCall.class)
                .filter(call -> call.getFunctionName().equals("round"))
                .flatMap(call -> call.arguments().stream().skip(1))
                .toList();
        return query.findNodes(Literal.class)
                .filter(literal -> query.findField(literal).isEmpty() && !digitCounts.contains(literal));
    }

    private static boolean isEquivalent(BigDecimal number, NumberMention mention) {
        BigDecimal value = mention.value();
        if (mention.isRowCount()) {
            return number.compareTo(value) == 0;
        }
        boolean isPercentChange = mention.isPercentage()
                && Stream.of(number, number.movePointLeft(2))
                        .anyMatch(
                                factor -> factor.subtract(BigDecimal.ONE).abs().compareTo(value.movePointLeft(2)) == 0);
        return isPercentChange
                || (mention.isDuration() ? DURATION_FACTORS : SCALE_FACTORS)
                        .stream()
                                .map(BigDecimal::valueOf)
                                .anyMatch(factor -> value.multiply(factor).compareTo(number) == 0
                                        // No column stores hundreds, but a percentage can be a fraction.
                                        || ((factor.intValue() != 100 || mention.isPercentage())
                                                && number.multiply(factor).compareTo(value) == 0));
    }

    /// Returns whether `comparison` has the same meaning for integers, as `> 2` has for "at least 3".
    private static boolean isAdjacentBound(ComparisonPredicate comparison, NumberMention mention) {
        int offset = switch (comparison.operator()) {
            case ">" -> -1;
            case "<" -> 1;
            case ">=" -> mention.isRowCount() ? 0 : 1;
            case "<=" -> mention.isRowCount() ? 0 : -1;
            default -> 0;
        };
        return comparison.values().stream()
                .flatMap(value -> parseNumber(value).stream())
                .anyMatch(bound -> bound.compareTo(mention.value().add(BigDecimal.valueOf(offset))) == 0);
    }

    private boolean probeForChangedResult(NumberMention mention) {
        if (!(mention.isRowCount() || mention.isOperand() || mention.isDuration() || isIdentifier(mention))) {
            return false;
        }
        List<Expression> limits = query.findNodes(SelectQuery.class)
                .flatMap(select -> select.limit().stream())
                .toList();
        Stream<Expression> bounds = checkContext.analysis().getComparisons().stream()
                .filter(comparison -> mention.isRowCount() == readsRank(comparison.operand()))
                .flatMap(comparison -> comparison.values().stream())
                .flatMap(value -> mention.isDuration() ? value.findNodes(Literal.class) : Stream.of(value));
        Optional<Expression> otherNumber = Stream.concat(
                        mention.isRowCount() ? limits.stream() : Stream.empty(), bounds)
                .filter(value -> parseNumber(value)
                        .filter(number -> number.compareTo(mention.isDuration() ? BigDecimal.ONE : BigDecimal.ZERO) > 0
                                && contextNumbers.stream().noneMatch(known -> known.compareTo(number) == 0))
                        .isPresent())
                .findFirst();
        if (otherNumber.isPresent()) {
            String replacement = query.getSourceText(otherNumber.get())
                    .replaceFirst("[\\d.]+", mention.value().toPlainString());
            return SoundRewrite.changesResult(
                    checkContext,
                    checkContext
                            .createRewriter()
                            .replaceNode(otherNumber.get(), replacement)
                            .renderQuery());
        }
        if (mention.isRowCount()) {
            // Without a limit, the result is too long, or is one figure over all rows.
            int rowCount = checkContext.result().rows().size();
            return limits.isEmpty()
                    && (mention.value().compareTo(BigDecimal.valueOf(rowCount)) < 0 || isSingleAggregate());
        }
        // The omitted condition is unknown, so no variant can be run. The figure itself answers a yes or no
        // question.
        return !ResultShapeCheck.isBlankResult(checkContext.result())
                && !YES_NO_PREFIX.matcher(mention.textBefore()).matches()
                && (!mention.isDuration() || (mention.isOperand() && !hasTimeArithmetic()));
    }

    private boolean readsRank(Expression operand) {
        return query.resolveDefiningExpression(operand) instanceof FunctionCall call && call.isRanking();
    }

    /// Returns whether the number follows `#` or the name of a table or column, as in "store 12".
    private boolean isIdentifier(NumberMention mention) {
        List<String> terms = new QuestionWords(mention.textBefore()).getTerms();
        return !mention.isPercentage()
                && Character.isDigit(mention.text().charAt(0))
                && mention.textBefore().matches("(?s).*(\\p{L} |#)")
                && !terms.isEmpty()
                && listSchemaTerms().anyMatch(term -> term.length() > 2 && term.equals(terms.getLast()));
    }

    private boolean hasTimeArithmetic() {
        return query.findNodes(Expression.class).anyMatch(node -> query.inferTypeFamily(node) == TypeFamily.INTERVAL)
                || !checkContext.analysis().getDateConditions().isEmpty();
    }

    private boolean isSingleAggregate() {
        return checkContext
                .analysis()
                .findOutermostBlock()
                .filter(block ->
                        block.isAggregated() && block.getSelect().groupBy().isEmpty())
                .isPresent();
    }

    private static Optional<BigDecimal> parseNumber(Expression expression) {
        Matcher number =
                NUMERIC_LITERAL.matcher(expression.stripCasts() instanceof Literal literal ? literal.value() : "");
        return number.matches() ? Optional.of(new BigDecimal(number.group(1))) : Optional.empty();
    }
}
