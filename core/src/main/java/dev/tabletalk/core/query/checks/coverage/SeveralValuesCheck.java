package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.LikePatternClassifier;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.LikePredicate;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Detects a pattern for one name, such as `ILIKE '%acme%'`, that silently combines several names.
final class SeveralValuesCheck {
    private static final int MAX_LISTED_VALUES = 5;

    /// Matches the names of free-text columns, in which a pattern searches for a word.
    private static final Pattern FREE_TEXT_COLUMN =
            Pattern.compile("(?i).*(description|comment|note|text|body|message|subject|summary|content|abstract)s?");

    private SeveralValuesCheck() {}

    static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return checkContext.getBlocks().stream()
                .flatMap(block -> block.findNodes(LikePredicate.class)
                        .flatMap(like -> checkPattern(checkContext, block, like).stream()))
                .limit(1);
    }

    private static Optional<Caveat> checkPattern(CheckContext checkContext, QueryBlock block, LikePredicate like) {
        ResolvedQuery query = checkContext.getQuery();
        List<ColumnReference> columns =
                like.operand().findNodes(ColumnReference.class).toList();
        Optional<String> pattern = like.pattern()
                .findNodes(Literal.class)
                .map(Literal::value)
                .reduce(String::concat)
                .filter(text -> text.contains("%") && !LikePatternClassifier.isClassPattern(text));
        if (like.negated()
                || pattern.isEmpty()
                || columns.size() != 1
                || like.operand().hasAggregate()) {
            return Optional.empty();
        }
        return query.findTableField(columns.getFirst())
                .filter(field ->
                        !FREE_TEXT_COLUMN.matcher(field.column().name()).matches()
                                && query.getOutputFields().stream()
                                        .flatMap(output -> output.findTableField().stream())
                                        .noneMatch(output -> output.origins().equals(field.origins())))
                .map(_ -> fetchMatchedValues(checkContext, block, like, columns.getFirst()))
                .filter(values -> values.size() > 1)
                .map(values -> Caveat.createInformationalCaveat(
                        CaveatCode.SEVERAL_VALUES_MATCHED,
                        "%s matches %s, and this answer includes all of them."
                                .formatted(
                                        TextFormatter.quoteText(
                                                pattern.get().replace('%', ' ').strip()),
                                        TextFormatter.formatList(Stream.concat(
                                                        values.stream()
                                                                .limit(MAX_LISTED_VALUES)
                                                                .map(TextFormatter::quoteText),
                                                        Stream.of("more")
                                                                .filter(_ -> values.size() > MAX_LISTED_VALUES))
                                                .toList()))));
    }

    private static List<String> fetchMatchedValues(
            CheckContext checkContext, QueryBlock block, LikePredicate like, ColumnReference column) {
        ResolvedQuery query = checkContext.getQuery();
        QueryTextRewriter rewriter = checkContext.createRewriter();
        String probe = "SELECT DISTINCT %s %s ORDER BY 1 LIMIT %d"
                .formatted(
                        query.getSourceText(column),
                        ProbeSqlBuilder.formatFromAndWhere(block, rewriter, List.of(query.getSourceText(like))),
                        MAX_LISTED_VALUES + 1);
        return checkContext
                .probeRunner()
                .runProbe(ProbeSqlBuilder.buildStandaloneSql(block, probe, rewriter), MAX_LISTED_VALUES + 1)
                .stream()
                .flatMap(result -> result.rows().stream())
                .map(row -> Objects.toString(row.getFirst(), ""))
                .distinct()
                .toList();
    }
}
