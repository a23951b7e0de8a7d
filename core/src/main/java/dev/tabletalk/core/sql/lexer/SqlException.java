package dev.tabletalk.core.sql.lexer;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.HiddenDataProblemFactory;
import dev.tabletalk.core.schema.Table;

/// Thrown when a statement cannot be parsed or references an object that is not allowed.
public final class SqlException extends RuntimeException {
    private final ProblemCode code;
    private final boolean hiddenByDefault;

    public SqlException(ProblemCode code, String message) {
        this(new Problem(code, message));
    }

    public SqlException(Problem problem) {
        super(problem.message(), null, false, false);
        code = problem.code();
        hiddenByDefault = problem.hiddenByDefault();
    }

    public static SqlException forCatalogAccess() {
        return new SqlException(ProblemCode.CATALOG_ACCESS, "PostgreSQL's own catalogs cannot be queried.");
    }

    public static SqlException forHiddenTable(Table table) {
        return new SqlException(HiddenDataProblemFactory.createTableProblem(table));
    }

    public static SqlException forHiddenColumn(Table table, Column column) {
        return new SqlException(HiddenDataProblemFactory.createColumnProblem(table, column));
    }

    public static SqlException forHiddenKey(Table table, Column column, String key) {
        return new SqlException(HiddenDataProblemFactory.createKeyProblem(table, column, key));
    }

    public Problem toProblem() {
        return new Problem(code, requireNonNull(getMessage()), hiddenByDefault);
    }
}
