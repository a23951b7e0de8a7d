package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.query.facts.TableFact.DeprecatedTable;
import dev.tabletalk.core.query.facts.TableFact.DisclaimedSubject;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Detects a query on a copy, a deprecated table, or a table whose comment disclaims the question's
/// subject.
final class DeprecatedTableCheck {
    private static final Pattern COPY_REQUEST = Pattern.compile(
            "(?i)\\b(backups?|archived?|raw|deprecated|legacy|staging|v\\d+|cop(y|ies)|old (table|data|system))\\b");
    private static final Pattern SALES_WORD =
            Pattern.compile("(?i)\\b(sales|sold|sell|revenue|earn(ed)?|income|actuals)\\b");

    private static final Pattern QUALIFIER_WORD = Pattern.compile("the|our|actual|real|booked|confirmed|final");
    private static final Pattern SPENDING_WORD = Pattern.compile("(?i)\\b(spen[dt]|paid|invoiced|billed)\\b");

    /// The last word of the name of a table of intended amounts, as opposed to actual ones.
    private static final Pattern INTENTION_WORD = Pattern.compile(
            "(?i)(?<!\\p{L})(quot(e|a|ation)|bid|estimate|forecast|budget|target|proposal|projection|goal)s?$");

    private static final Pattern INTENTION_REQUEST = Pattern.compile(
            "(?i)\\b(quot|bid|estimat|forecast|budget|target|propos|project|goal|plan|expect|aim|pipeline|will\\b|should|next)");

    private DeprecatedTableCheck() {}

    static Stream<Caveat> findCaveats(QueryTableFacts facts) {
        return facts.getQuery().getReferencedTables().stream()
                .flatMap(table -> Stream.concat(
                        facts.findFacts(table, DeprecatedTable.class)
                                .filter(deprecated -> isUnintended(facts, table, deprecated))
                                .map(deprecated -> createDeprecationCaveat(table, deprecated)),
                        facts
                                .findFacts(table, DisclaimedSubject.class)
                                .filter(disclaimer -> asksForSubject(facts, table, disclaimer))
                                .map(disclaimer -> createDisclaimerCaveat(table, disclaimer))
                                .findFirst()
                                .or(() -> checkIntendedAmounts(facts, table))
                                .stream()));
    }

    /// Detects a question about actual amounts whose totals all come from a table such as
    /// `sales_forecast`.
    private static Optional<Caveat> checkIntendedAmounts(QueryTableFacts facts, Table table) {
        String name = QueryTableFacts.formatTableName(table);
        if (!INTENTION_WORD.matcher(name).find()
                || facts.getWording().containsPattern(INTENTION_REQUEST)
                || !(facts.getWording().containsPattern(SALES_WORD)
                        || facts.getWording().containsPattern(SPENDING_WORD))) {
            return Optional.empty();
        }
        List<TableName> summedTables = AggregateInput.traceInputs(facts.getCheckContext(), Set.of("sum"))
                .flatMap(input -> input.findTableSource().stream())
                .map(source -> source.table().name())
                .distinct()
                .toList();
        return Optional.of(Caveat.createInformationalCaveat(
                        CaveatCode.DEPRECATED_TABLE,
                        "This comes from %s, so these may be planned or offered amounts, not actual ones."
                                .formatted(name)))
                .filter(_ -> summedTables.equals(List.of(table.name())));
    }

    private static boolean isUnintended(QueryTableFacts facts, Table table, DeprecatedTable deprecated) {
        Optional<Table> original = deprecated
                .original()
                .flatMap(facts.getCheckContext().queryRunner().getSchema()::findTable);
        // "Orders" names `orders_backup` no more than it names a deprecated `orders`.
        boolean named = facts.getWording().mentionsFullName(table.name().name())
                && IdentifierSplitter.splitIdentifier(table.name().name()).size() > 1;
        return !named
                && !facts.getWording().containsPattern(COPY_REQUEST)
                && original.map(other -> facts.findSources(other).isEmpty() && mayDifferFrom(facts, table, other))
                        .orElse(true);
    }

    /// Returns false if the query has the same result on `original`, or if only `table` has its rows.
    private static boolean mayDifferFrom(QueryTableFacts facts, Table table, Table original) {
        boolean interchangeable = table.getVisibleColumns().stream()
                .filter(column -> facts.usesColumn(table, column.name()))
                .allMatch(column -> original.findColumn(column.name())
                        .filter(other -> !other.isHidden() && other.type().equals(column.type()))
                        .isPresent());
        QueryTextRewriter rewriter = facts.getCheckContext().createRewriter();
        facts.findSources(table)
                .forEach(source -> rewriter.replaceNode(
                        source.from(),
                        SqlQuoter.quoteTableName(original.name()) + " AS "
                                + SqlQuoter.quoteIdentifier(
                                        source.from().findSourceName().orElseThrow())));
        return !interchangeable
                || (SoundRewrite.compareResults(facts.getCheckContext(), rewriter.renderQuery())
                                != ProbeQueryResult.RULED_OUT
                        && !SoundRewrite.hasBlankResult(facts.getCheckContext(), rewriter.renderQuery()));
    }

    private static boolean asksForSubject(QueryTableFacts facts, Table table, DisclaimedSubject disclaimer) {
        List<String> subjectWords = Stream.of(disclaimer.subject().split(" "))
                .filter(word -> !QUALIFIER_WORD.matcher(word).matches())
                .toList();
        boolean asked = !subjectWords.isEmpty()
                && subjectWords.stream()
                        .allMatch(word -> SALES_WORD.matcher(word).matches()
                                ? facts.getWording().containsPattern(SALES_WORD)
                                : facts.getWording().mentionsFullName(word));
        return asked
                && facts.getQuery().getReferencedTables().stream()
                        .noneMatch(other -> disclaimer.source().equals(Optional.of(other.name())))
                && IdentifierSplitter.splitIdentifier(table.name().name()).stream()
                        .filter(word -> !subjectWords.contains(word)
                                && !SALES_WORD.matcher(word).matches())
                        .noneMatch(facts.getWording()::mentionsFullName);
    }

    private static Caveat createDeprecationCaveat(Table table, DeprecatedTable deprecated) {
        return Caveat.createRepairableCaveat(
                CaveatCode.DEPRECATED_TABLE,
                "This comes from %s, which is a copy or is out of use, so it may be incomplete or outdated."
                        .formatted(QueryTableFacts.formatTableName(table)),
                "%s is a copy or is deprecated. Use %s."
                        .formatted(
                                SqlQuoter.quoteTableName(table.name()),
                                deprecated
                                        .original()
                                        .map(SqlQuoter::quoteTableName)
                                        .orElse("a current table, if one has this data")));
    }

    private static Caveat createDisclaimerCaveat(Table table, DisclaimedSubject disclaimer) {
        String subject = disclaimer.subject();
        return Caveat.createRepairableCaveat(
                CaveatCode.DEPRECATED_TABLE,
                "This comes from %s, whose description says that it is not the source for %s."
                        .formatted(QueryTableFacts.formatTableName(table), subject),
                "The comment of %s says that it is not the source for %s. Use %s."
                        .formatted(
                                SqlQuoter.quoteTableName(table.name()),
                                subject,
                                disclaimer
                                        .source()
                                        .map(SqlQuoter::quoteTableName)
                                        .orElse("the table that the question is about")));
    }
}
