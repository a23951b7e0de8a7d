package dev.tabletalk.core.guard;

import static dev.tabletalk.core.guard.SqlGuardFixture.SHOP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.sql.analyzer.OutputColumn;
import dev.tabletalk.core.sql.analyzer.OutputColumn.OutputColumnRole;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryOutputShape;
import dev.tabletalk.core.sql.analyzer.QueryOutputShape.OutputSortOrder;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.text.TimeGrain;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Tests the [QueryAnalysis] that a [ValidatedQuery] provides.
class QueryAnalysisTest {
    @Test
    void cachesAnalysisAndDerivedResults() {
        ValidatedQuery query =
                SHOP.assertSqlAccepted("SELECT status, sum(total) FROM orders WHERE placed > '2026-01-01' GROUP BY 1");
        QueryAnalysis first = query.getAnalysis();
        QueryAnalysis second = query.findCompleteAnalysis().orElseThrow();

        assertThat(second).isSameAs(first);
        assertThat(second.findOutermostBlock())
                .containsSame(first.getBlocksWithSelectItems().getFirst());
        assertThat(second.getOutputShape()).isSameAs(first.getOutputShape());
        assertThat(second.getDateConditions()).hasSize(1).isSameAs(first.getDateConditions());
        assertThat(second.getLineage(second.getQuery().getOutputFields().getLast()))
                .isSameAs(first.getOutputShape().columns().getLast().lineage());
    }

    @Test
    void derivesGrainAndLineageThroughCte() {
        QueryAnalysis analysis = analyzeQuery("""
                WITH monthly AS (SELECT date_trunc('month', placed) AS period, 100 * sum(qty) / count(*) AS share FROM orders GROUP BY 1)
                SELECT period, share FROM monthly ORDER BY share DESC LIMIT 3""");
        QueryOutputShape shape = analysis.getOutputShape();
        OutputColumn share = shape.columns().getLast();

        assertThat(analysis.findBlockChain()).map(QueryBlock::isAggregated).containsExactly(false, true);
        assertThat(shape.columns())
                .map(OutputColumn::role)
                .containsExactly(OutputColumnRole.GROUP_KEY, OutputColumnRole.AGGREGATE);
        assertThat(shape.columns().getFirst().grain()).contains(TimeGrain.MONTH);
        assertThat(analysis.getOutputPeriods())
                .map(period -> period.dateColumn().orElseThrow().unit())
                .containsExactly(TimeGrain.MONTH);
        assertThat(share.inPercent()).isTrue();
        assertThat(share.lineage().aggregates())
                .map(FunctionCall::getFunctionName)
                .containsExactly("sum", "count");
        assertThat(shape.order()).contains(new OutputSortOrder(1, true));
        assertThat(shape.rowLimit()).hasValue(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            '2026-01-01' <= placed                       | >= '2026-01-01'
            placed BETWEEN '2026-01-01' AND CURRENT_DATE | >= '2026-01-01', <= CURRENT_DATE
            placed NOT BETWEEN '2026-01-01' AND now()    | ""
            placed > placed - interval '1 day'              | ""
            extract(month FROM placed) = 12              | = 12
            """)
    void normalizesDateComparisons(String condition, String expected) {
        QueryAnalysis analysis = analyzeQuery("SELECT id FROM orders WHERE " + condition);

        assertThat(analysis.getDateConditions().stream()
                        .flatMap(dateCondition -> dateCondition.comparisons().stream())
                        .map(comparison -> comparison.operator() + " "
                                + analysis.getQuery().getSourceText(comparison.bound()))
                        .collect(Collectors.joining(", ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            placed > '1 Dec 2026'                           | 2026
            placed > make_date(2025, 12, 1)                 | 2025
            to_char(placed, 'YYYYMMDD') = '20270101'        | 2027
            extract(year FROM placed) = 2026 AND qty > 2000 | 2026
            coalesce(qty, 2000) > 5                      |
            placed > '1970-01-01'                           |
            placed > to_timestamp(1920261201)               |
            """)
    void findsYearsOfDateLiterals(String condition, @Nullable Integer expectedYear) {
        assertThat(analyzeQuery("SELECT id FROM orders WHERE " + condition).getDateLiterals().stream()
                        .flatMapToInt(literal -> literal.year().stream()))
                .containsExactlyElementsOf(Stream.ofNullable(expectedYear).toList());
    }

    @Test
    void separatesRowFiltersFromJoinConditions() {
        QueryAnalysis analysis = analyzeQuery(
                "SELECT name FROM customers c JOIN orders o ON o.customer_id = c.id AND qty > 1 WHERE true AND status = 'paid'");

        assertThat(analysis.getRowFilters()
                        .getConditions(
                                analysis.findOutermostBlock().orElseThrow().getSelect()))
                .map(analysis.getQuery()::getSourceText)
                .containsExactly("qty > 1", "status = 'paid'");
    }

    private static QueryAnalysis analyzeQuery(String sql) {
        return SHOP.assertSqlAccepted(sql).getAnalysis();
    }
}
