package dev.tabletalk.core.dataset;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;

/// Runs a script as `psql` would, the rows of `COPY ... FROM stdin` included.
final class SqlDumpRestorer {
    private static final int LINE_MODE_FLAGS = Pattern.MULTILINE | Pattern.UNIX_LINES;
    private static final Pattern COPY_STATEMENT = Pattern.compile("^(COPY .* FROM stdin.*);\r?\n", LINE_MODE_FLAGS);
    private static final Pattern END_OF_ROWS = Pattern.compile("^\\\\\\.\r?$", LINE_MODE_FLAGS);
    /// Recent versions of pg_dump enclose every dump in the psql meta-commands `restrict` and `unrestrict`.
    private static final Pattern RESTRICT_COMMAND = Pattern.compile("^\\\\(un)?restrict .*$", LINE_MODE_FLAGS);

    private SqlDumpRestorer() {}

    static void restoreDump(String script, Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            Matcher copyMatcher = COPY_STATEMENT.matcher(script);
            Matcher endMatcher = END_OF_ROWS.matcher(script);
            int offset = 0;
            while (copyMatcher.find(offset) && endMatcher.find(copyMatcher.end())) {
                statement.execute(stripRestrictCommands(script.substring(offset, copyMatcher.start())));
                var rows = new StringReader(script.substring(copyMatcher.end(), endMatcher.start()));
                connection.unwrap(PGConnection.class).getCopyAPI().copyIn(copyMatcher.group(1), rows);
                offset = endMatcher.end();
            }
            statement.execute(stripRestrictCommands(script.substring(offset)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String stripRestrictCommands(String sql) {
        return RESTRICT_COMMAND.matcher(sql).replaceAll("");
    }
}
