package dev.tabletalk.core.proposal;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.trace.Deadline;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Runs the statements with which a proposal confirms a guess or gets a figure, under one deadline.
record ProposalProbeRunner(ProposalDataSource source, SemanticModel model, Deadline deadline) {
    private static final Duration STATEMENT_TIMEOUT = Duration.ofSeconds(5);
    private static final int MAX_ROWS = 10;

    Duration getStatementTimeout() {
        return Collections.min(List.of(STATEMENT_TIMEOUT, deadline.getRemainingTime()));
    }

    QueryExecutionResult runSql(String sql) {
        if (deadline.isExpired()) {
            return new QueryExecutionFailure(new Problem(ProblemCode.QUERY_TIMEOUT, "The time limit was reached."));
        }
        QueryRunner queryRunner = source.createQueryRunner(model).withTimeout(getStatementTimeout());
        return switch (queryRunner.validateSql(sql)) {
            case ValidationSuccess(ValidatedQuery query) -> queryRunner.executeQuery(query, MAX_ROWS);
            case ValidationFailure(Problem problem) -> new QueryExecutionFailure(problem);
        };
    }

    /// Returns the value of the aggregate `condition` over `table`, or empty if the statement failed.
    Optional<Boolean> evaluateCondition(TableName table, String condition) {
        return selectValues("SELECT (%s)::int FROM %s".formatted(condition, SqlQuoter.quoteTableName(table)))
                .map(values -> values.contains("1"));
    }

    /// Returns the distinct values of `column` in the rows that meet `condition`, or empty if they are
    /// too many or masked, or if the statement failed.
    Optional<List<String>> listDistinctValues(TableName table, String column, String condition) {
        return selectValues("SELECT DISTINCT %s FROM %s WHERE %s LIMIT %d"
                .formatted(
                        SqlQuoter.quoteIdentifier(column), SqlQuoter.quoteTableName(table), condition, MAX_ROWS + 1));
    }

    private Optional<List<String>> selectValues(String sql) {
        return runSql(sql) instanceof QueryExecutionSuccess(ResultTable result)
                        && !result.truncated()
                        && !result.hasMaskedCells()
                        && !result.hasTruncatedCells()
                ? Optional.of(result.rows().stream()
                        .flatMap(row -> Stream.ofNullable(row.getFirst()))
                        .toList())
                : Optional.empty();
    }
}
