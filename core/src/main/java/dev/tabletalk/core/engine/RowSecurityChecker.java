package dev.tabletalk.core.engine;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.schema.RowSecuredTable;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Detects tables whose row-level security admits no row to the login. PostgreSQL reports no error for
/// them, so every count and sum would be a plausible but wrong zero.
final class RowSecurityChecker {
    private static final int MAX_LISTED_TABLES = 5;

    private RowSecurityChecker() {}

    /// Returns a problem if one of `tables` reads such a table, or if the probe for that failed.
    static Optional<Problem> checkTables(List<Table> tables, QueryRunner queryRunner) {
        List<RowSecuredTable> blockedTables = new ArrayList<>();
        for (RowSecuredTable table : tables.stream()
                .flatMap(source -> queryRunner.getSchema().getRowSecuredSources(source.name()).stream())
                .distinct()
                .toList()) {
            if (!table.hasPolicy()) {
                blockedTables.add(table);
            } else if (queryRunner.validateSql("SELECT 1 FROM " + SqlQuoter.quoteTableName(table.name()) + " LIMIT 1")
                    instanceof ValidationSuccess(ValidatedQuery probe)) {
                switch (queryRunner.executeQuery(probe, 1)) {
                    case QueryExecutionFailure(Problem problem) -> {
                        return Optional.of(problem);
                    }
                    case QueryExecutionSuccess(ResultTable result) -> {
                        if (result.rows().isEmpty()) {
                            blockedTables.add(table);
                        }
                    }
                }
            }
        }
        return blockedTables.isEmpty() ? Optional.empty() : Optional.of(createProblem(blockedTables));
    }

    private static Problem createProblem(List<RowSecuredTable> blockedTables) {
        List<RowSecuredTable> listedTables =
                blockedTables.stream().limit(MAX_LISTED_TABLES).toList();
        int unlistedCount = blockedTables.size() - listedTables.size();
        return new Problem(
                ProblemCode.ROWS_NOT_VISIBLE,
                "Row-level security is on for %s%s, and the login sees no row there, so any figure could be wrong. To admit all rows, run as the owner: %s"
                        .formatted(
                                listedTables.stream()
                                        .map(table -> table.name().toString())
                                        .collect(joining(", ")),
                                unlistedCount == 0 ? "" : " and " + unlistedCount + " more",
                                listedTables.stream()
                                        .map(RowSecurityChecker::buildPolicySql)
                                        .collect(joining(" "))));
    }

    private static String buildPolicySql(RowSecuredTable table) {
        return "CREATE POLICY tabletalk_read ON %s FOR SELECT TO %s USING (true);"
                .formatted(SqlQuoter.quoteTableName(table.name()), SqlQuoter.quoteIdentifier(table.role()));
    }
}
