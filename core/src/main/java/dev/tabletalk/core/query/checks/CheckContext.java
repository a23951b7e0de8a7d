package dev.tabletalk.core.query.checks;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.query.facts.TableFactCache;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// An executed query with everything that the checks need to analyze it.
///
/// @param lookaheadRows the rows after the query's `LIMIT`, if they were fetched
/// @param question present if a model drafted the query
/// @param convertedColumns the result columns that are presented in major currency units
public record CheckContext(
        QueryAnalysis analysis,
        ResultTable result,
        Optional<List<List<@Nullable String>>> lookaheadRows,
        ProbeQueryRunner probeRunner,
        LocalDateTime now,
        QueryRunner queryRunner,
        TableFactCache factCache,
        Optional<AskedQuestion> question,
        Set<String> convertedColumns) {
    /// Returns a context with the same result for the equivalent query that `equivalentAnalysis` describes.
    public CheckContext withEquivalentQuery(QueryAnalysis equivalentAnalysis) {
        return new CheckContext(
                equivalentAnalysis,
                result,
                lookaheadRows,
                probeRunner,
                now,
                queryRunner,
                factCache,
                question,
                convertedColumns);
    }

    public ResolvedQuery getQuery() {
        return analysis.getQuery();
    }

    public List<QueryBlock> getBlocks() {
        return analysis.getBlocksWithSelectItems();
    }

    public QueryTextRewriter createRewriter() {
        return new QueryTextRewriter(getQuery());
    }
}
