package dev.tabletalk.core.execution;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.text.TextTruncator;
import java.math.BigDecimal;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/// Translates query errors into [Problem] values. PostgreSQL's message is the most useful input for a repair, but it
/// can contain stored values, so it is included only if the error concerns the query text or `sampling` is `FULL`.
final class QueryErrorTranslator {
    static final Problem VALUE_TOO_LARGE = new Problem(
            ProblemCode.RESULT_TOO_LARGE,
            "The query makes a value that is too large. Ask for less text, or for a summary.");

    private static final int MAX_SERVER_MESSAGE_LENGTH = 400;

    private final Schema schema;
    private final SamplingLevel samplingLevel;
    private final Duration timeout;

    QueryErrorTranslator(Schema schema, SamplingLevel samplingLevel, Duration timeout) {
        this.schema = schema;
        this.samplingLevel = samplingLevel;
        this.timeout = timeout;
    }

    /// Translates an error from the describe phase. No row has been read yet, but the planner may have called
    /// functions that read rows.
    Problem translateDescribeError(SQLException failure) {
        if (isUnknownTimeZone(failure)) {
            return new Problem(
                    ProblemCode.DATABASE_UNAVAILABLE,
                    "The database server does not know the asker's time zone. Update its time zone data.");
        }
        return translateError(
                failure,
                findServerError(failure)
                        .filter(error ->
                                error.getPosition() > 0 || getSqlState(failure).matches("42...|0A000"))
                        .isPresent());
    }

    /// Translates an error from the fetch phase, treating it as data-dependent whatever its SQLSTATE:
    /// `to_tsquery(note)` reports a syntax error that contains the value of `note`.
    Problem translateFetchError(SQLException failure) {
        return translateError(failure, false);
    }

    Problem createTimeoutProblem() {
        String seconds =
                BigDecimal.valueOf(timeout.toMillis(), 3).stripTrailingZeros().toPlainString();
        return new Problem(
                ProblemCode.QUERY_TIMEOUT,
                "The query was stopped at its time limit of " + seconds
                        + " s. A shorter period or fewer joins may help.");
    }

    /// Returns whether `failure` occurred only because an extension's operator was not on the search path.
    boolean needsExtensionOperator(SQLException failure) {
        return findServerError(failure)
                .filter(error -> "op_error".equals(error.getRoutine()))
                .map(error -> Arrays.asList(Objects.toString(error.getMessage()).split(" ", -1)))
                .filter(words ->
                        !Collections.disjoint(words, schema.getNamespace().extensionOperators()))
                .isPresent();
    }

    static boolean isUnknownTimeZone(SQLException failure) {
        return getSqlState(failure).equals("22023")
                && Objects.toString(failure.getMessage()).contains("TimeZone");
    }

    static boolean isConnectionLost(SQLException failure) {
        return getSqlState(failure).matches("08...|57P0.")
                && !DatabaseOutageFactory.hasCause(failure, SocketTimeoutException.class);
    }

    static Optional<ServerErrorMessage> findServerError(SQLException failure) {
        return failure instanceof PSQLException error
                ? Optional.ofNullable(error.getServerErrorMessage())
                : Optional.empty();
    }

    private Problem translateError(SQLException failure, boolean concernsQueryText) {
        String sqlState = getSqlState(failure);
        if (sqlState.equals("57014") || DatabaseOutageFactory.hasCause(failure, SocketTimeoutException.class)) {
            return createTimeoutProblem();
        }
        // The message of an error raised inside a function is never included, because the function may have read
        // hidden data.
        Optional<String> serverMessage = findServerError(failure)
                .filter(error -> error.getWhere() == null && (concernsQueryText || samplingLevel == SamplingLevel.FULL))
                .map(this::formatServerError);
        return switch (sqlState) {
            case "42501" ->
                new Problem(
                        ProblemCode.PERMISSION_DENIED,
                        "The database login has no right to read something that this query needs.");
            case "25006" ->
                new Problem(
                        ProblemCode.NOT_A_READ_QUERY, "The query tried to change the database, which is not allowed.");
            case "53100", "53200", "53400", "54000" ->
                new Problem(
                        ProblemCode.RESULT_TOO_LARGE,
                        "The query needs more memory or space than the database gives it. Ask for less.");
            case "40001", "40P01", "55P03", "53300" ->
                new Problem(
                        ProblemCode.DATABASE_BUSY,
                        "The database stopped the query in favour of other work. Try again shortly.");
            default ->
                new Problem(
                        toProblemCode(sqlState, concernsQueryText),
                        serverMessage.orElseGet(() -> getGenericMessage(sqlState)));
        };
    }

    private static ProblemCode toProblemCode(String sqlState, boolean concernsQueryText) {
        if (!concernsQueryText) {
            return ProblemCode.DATA_ERROR;
        }
        return switch (sqlState) {
            case "42601" -> ProblemCode.SYNTAX_ERROR;
            case "42P01" -> ProblemCode.UNKNOWN_TABLE;
            case "42703" -> ProblemCode.UNKNOWN_COLUMN;
            default -> ProblemCode.INVALID_QUERY;
        };
    }

    private static String getGenericMessage(String sqlState) {
        return switch (sqlState) {
            case "22012" -> "The query divides by zero. Wrap the divisor in NULLIF(…, 0).";
            case "22P02" -> "A stored value cannot be converted to the type that the query casts it to.";
            case "22007", "22008" -> "A stored value cannot be read as a date or time.";
            case "22003" -> "A number is too large for its type. Cast it to numeric first.";
            case "2201E", "2201F" -> "The query takes a logarithm or root of a number that has none.";
            case "21000" -> "A sub-query that is used as one value returns more than one row.";
            case "55000" -> "A materialised view that the query reads has not been filled yet.";
            default -> "The query failed on the stored data (SQLSTATE " + sqlState + ").";
        };
    }

    private String formatServerError(ServerErrorMessage error) {
        String message = Objects.toString(error.getMessage());
        String hint = error.getHint();
        String truncatedMessage = TextTruncator.truncateText(message, MAX_SERVER_MESSAGE_LENGTH);
        return "PostgreSQL says: " + truncatedMessage + "."
                + (hint == null || mentionsHiddenColumn(hint) ? "" : " " + hint);
    }

    /// Returns whether `hint` mentions a hidden column. PostgreSQL's hints write a column as `"alias.column"`.
    private boolean mentionsHiddenColumn(String hint) {
        return schema.getAllTables().stream()
                .flatMap(table -> table.columns().stream().filter(column -> column.isHidden() || table.isHidden()))
                .anyMatch(column -> hint.contains("." + column.name() + '"'));
    }

    private static String getSqlState(SQLException failure) {
        return Objects.toString(failure.getSQLState(), "");
    }
}
