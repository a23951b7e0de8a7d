package dev.tabletalk.core.query.values;

import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.query.values.FilterValueMatchResult.ResolvedValueMatch;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import java.util.List;

/// Matches values typed by users to stored values.
public final class FilterValueMatcher {
    private final QueryRunner queryRunner;

    public FilterValueMatcher(QueryRunner queryRunner) {
        this.queryRunner = queryRunner;
    }

    /// Matches the string literals of `query` against stored values. Call it before executing the query.
    public FilterValueMatchResult matchLiterals(ValidatedQuery query) {
        var probeQueryRunner = new ProbeQueryRunner(queryRunner);
        return query.findCompleteAnalysis()
                .map(analysis -> new LiteralCorrector(expandArrayLiterals(analysis, probeQueryRunner), probeQueryRunner)
                        .resolveLiterals(query))
                .orElseGet(() -> new ResolvedValueMatch(query, List.of()));
    }

    /// Returns lines such as `customers.name: 'ACME Corp.'` for the stored values that `question` mentions. Call
    /// it only with sampling `full`.
    public List<String> findMentionedValues(String question, List<Table> tables) {
        return MentionedColumnValueFinder.findMentionedValues(question, tables, new ProbeQueryRunner(queryRunner));
    }

    private static QueryAnalysis expandArrayLiterals(QueryAnalysis analysis, ProbeQueryRunner probeQueryRunner) {
        ResolvedQuery query = analysis.getQuery();
        String expandedSql = TextFilterExtractor.expandArrayLiterals(query);
        return expandedSql.equals(query.getSql())
                ? analysis
                : probeQueryRunner
                        .validateSql(expandedSql)
                        .flatMap(ValidatedQuery::findCompleteAnalysis)
                        .orElse(analysis);
    }
}
