package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.ResultShapeCheck;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.query.facts.MinorUnitAnalyzer;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects amounts in minor units, such as cents, that are returned or filtered as if they were in
/// major units.
final class MinorUnitCheck {
    private static final Pattern MAJOR_UNIT =
            Pattern.compile("(?i)(?<!\\p{L})(dollars?|usd|euros?|eur|pounds?|gbp|rupees?|inr)(?!\\p{L})|\\p{Sc}");
    private static final Pattern QUESTION_NUMBER = Pattern.compile("\\d[\\d,]*(?:\\.\\d+)?");

    private MinorUnitCheck() {}

    static Stream<Caveat> findCaveats(QueryTableFacts facts) {
        if (!facts.hasQuestion()
                || MinorUnitAnalyzer.isMinorUnitName(facts.getWording().threadText())) {
            return Stream.empty();
        }
        var analyzer = new MinorUnitAnalyzer(facts.getQuery());
        return Stream.concat(checkThresholds(facts, analyzer), checkOutput(facts, analyzer))
                .limit(1);
    }

    /// Finds an amount from the question that is compared with minor units unconverted.
    private static Stream<Caveat> checkThresholds(QueryTableFacts facts, MinorUnitAnalyzer analyzer) {
        Set<String> askedNumbers = QUESTION_NUMBER
                .matcher(facts.getWording().threadText())
                .results()
                .map(number -> number.group().replace(",", ""))
                .filter(number -> !number.matches("[0.]+"))
                .collect(Collectors.toSet());
        return facts.getCheckContext().analysis().getComparisons().stream()
                .filter(comparison -> analyzer.isInMinorUnits(comparison.operand())
                        && comparison.values().stream()
                                .allMatch(value ->
                                        value instanceof Literal literal && askedNumbers.contains(literal.value())))
                .filter(comparison -> SoundRewrite.changesResult(
                        facts.getCheckContext(),
                        facts.getCheckContext()
                                .createRewriter()
                                .wrapNode(comparison.operand(), "(", ") / 100.0")
                                .renderQuery()))
                .map(comparison -> Caveat.createRepairableCaveat(
                        CaveatCode.MINOR_UNITS,
                        "The amounts are stored in cents, and the amount in your question was read as cents too.",
                        "%s is in minor units such as cents, but the question's amount is not. Multiply that amount by 100."
                                .formatted(facts.getQuery().getSourceText(comparison.operand()))));
    }

    /// Finds an output column that is shown in minor units and does not say so.
    private static Stream<Caveat> checkOutput(QueryTableFacts facts, MinorUnitAnalyzer analyzer) {
        if (ResultShapeCheck.isBlankResult(facts.getCheckContext().result())) {
            return Stream.empty();
        }
        return facts.getQuery().getOutputFields().stream()
                .filter(field -> analyzer.isInMinorUnits(field)
                        && !MinorUnitAnalyzer.isMinorUnitName(field.name())
                        && !facts.getCheckContext().convertedColumns().contains(field.name()))
                .map(field -> new Caveat(
                        CaveatCode.MINOR_UNITS,
                        "The amounts are stored in cents, and are shown in cents unless they have a currency.",
                        Optional.of("The column %s is in minor units such as cents. Divide it by 100.0."
                                        .formatted(SqlQuoter.quoteIdentifier(field.name())))
                                .filter(_ -> MAJOR_UNIT.matcher(field.name()).find()
                                        || facts.getWording().containsPattern(MAJOR_UNIT))));
    }
}
