package dev.tabletalk.core.query.checks;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// A ranking query that fetches `EXTRA_ROWS` rows beyond its `LIMIT`. They show whether the last row is tied, without
/// a second run of the query.
public final class LookaheadQuery {
    static final int EXTRA_ROWS = 20;

    private final ValidatedQuery originalQuery;
    private final ValidatedQuery executableQuery;
    private final OptionalInt originalLimit;

    private LookaheadQuery(ValidatedQuery originalQuery, ValidatedQuery executableQuery, OptionalInt originalLimit) {
        this.originalQuery = originalQuery;
        this.executableQuery = executableQuery;
        this.originalLimit = originalLimit;
    }

    /// Returns an instance that runs `query` unchanged.
    public static LookaheadQuery createWithoutLookahead(ValidatedQuery query) {
        return new LookaheadQuery(query, query, OptionalInt.empty());
    }

    public static LookaheadQuery of(ValidatedQuery query, QueryRunner queryRunner, int maxRows) {
        return query.findCompleteAnalysis()
                .flatMap(QueryAnalysis::findOutermostBlock)
                .flatMap(LimitTieCheck::of)
                .filter(tieCheck ->
                        tieCheck.findKeyColumnIndexes().isPresent() && tieCheck.getRowLimit() + EXTRA_ROWS <= maxRows)
                .flatMap(tieCheck -> queryRunner.validateSql(tieCheck.rewriteLimit(tieCheck.getRowLimit() + EXTRA_ROWS))
                                instanceof ValidationSuccess(ValidatedQuery extendedQuery)
                        ? Optional.of(new LookaheadQuery(query, extendedQuery, OptionalInt.of(tieCheck.getRowLimit())))
                        : Optional.empty())
                .orElse(createWithoutLookahead(query));
    }

    /// Returns the query to execute, with the increased limit if there is one.
    public ValidatedQuery getExecutableQuery() {
        return executableQuery;
    }

    /// Returns the rows of `fetched` that the original query would have returned.
    public ResultTable trimToOriginalLimit(ResultTable fetched) {
        return originalLimit.isPresent() && fetched.rows().size() >= originalLimit.getAsInt()
                ? new ResultTable(fetched.columns(), fetched.rows().subList(0, originalLimit.getAsInt()), false)
                : fetched;
    }

    public ValidatedQuery getOriginalQuery() {
        return originalQuery;
    }

    /// Returns the rows of `fetched` after the original limit, or empty if there was no lookahead or the result
    /// was truncated.
    public Optional<List<List<@Nullable String>>> extractLookaheadRows(ResultTable fetched) {
        return originalLimit.isPresent() && !fetched.truncated()
                ? Optional.of(
                        fetched.rows().stream().skip(originalLimit.getAsInt()).toList())
                : Optional.empty();
    }
}
