package dev.tabletalk.core.guard;

import static dev.tabletalk.core.guard.SqlGuardFixture.NOW;
import static dev.tabletalk.core.guard.SqlGuardFixture.SHOP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;

class SqlGuardPropertyTest {
    private final Connection connection;

    SqlGuardPropertyTest() throws SQLException {
        connection = SHOP.scratchDatabase().connectAsOwner();
    }

    @AfterProperty
    void closeConnection() throws SQLException {
        connection.close();
    }

    @Property(seed = "1", tries = 2000)
    void parsesQuotingLikePostgres(@ForAll("generateQuotedValues") String values) {
        String sql = "SELECT " + values;
        Optional<List<String>> expected = queryFirstRow(sql);
        Optional<List<String>> actual = SHOP.guard().validateSql(sql) instanceof ValidationSuccess validationSuccess
                ? queryFirstRow(validationSuccess.query().renderExecutableSql(NOW))
                : Optional.empty();

        assertThat(actual).isEqualTo(expected);
    }

    @Property(seed = "2", tries = 300)
    void roundTripsQuotedText(@ForAll("generateSpecialCharacterText") String text) {
        String sql = "SELECT " + SqlQuoter.quoteLiteral(text) + " AS " + SqlQuoter.quoteIdentifier(text);

        assertThat(queryFirstRow(sql)).contains(List.of(text, text));
        assertThat(queryFirstRow(SHOP.assertSqlAccepted(sql).renderExecutableSql(NOW)))
                .contains(List.of(text, text));
    }

    @Property(seed = "3", tries = 3000)
    void keepsAcceptedSqlStableAndExcludesHiddenData(@ForAll("generateRandomQueries") String sql) {
        if (SHOP.guard().validateSql(sql) instanceof ValidationSuccess validationSuccess) {
            String displaySql = validationSuccess.query().getSql();

            assertThat(SHOP.assertSqlAccepted(displaySql).getSql()).isEqualTo(displaySql);
            assertThat(queryFirstRow(validationSuccess.query().renderExecutableSql(NOW))
                            .toString())
                    .doesNotContain("SECRET");
        }
    }

    @Provide
    Arbitrary<String> generateQuotedValues() {
        Arbitrary<String> quotedContent = generateJoinedFragments(
                "", 5, "a", "'", "''", "\\", "\\\\", "\\'", "\\n", "\\101", "\\0041", "\\u00e9", "\"", "$$", "$a$",
                "--", "/*", "*/", "\n", "'\n'", " ", "é", ",");
        Arbitrary<String> quoteFormats =
                Arbitraries.of("'%s'", "E'%s'", "U&'%s'", "$$%s$$", "$a$%s$a$", "1 AS \"%s\"", "1 /*%s*/", "1 --%s\n");
        return Combinators.combine(quoteFormats, quotedContent)
                .as((quote, text) -> quote.replace("%s", text))
                .list()
                .ofMinSize(1)
                .ofMaxSize(2)
                .map(values -> String.join(", ", values));
    }

    @Provide
    Arbitrary<String> generateSpecialCharacterText() {
        return generateJoinedFragments(
                        "", 6, "a", "A", "'", "\"", "\\", "\n", ";", "--", "$$", "?", "{", "é", "🙂", "user", "1", " ")
                .filter(text -> !text.isEmpty());
    }

    @Provide
    Arbitrary<String> generateRandomQueries() {
        Arbitrary<String> values = generateJoinedFragments(
                ", ",
                2,
                "*",
                "c",
                "c.*",
                "(c).*",
                "to_json(c)",
                "ROW(c.*)",
                "secret_note",
                "name",
                "x",
                "c.concat",
                "upper(name::varchar)",
                "(TABLE customers LIMIT 1)",
                "now()",
                "");
        Arbitrary<String> source = Arbitraries.of(
                "customers",
                "ONLY public.Customers",
                "(SELECT * FROM customers)",
                "(TABLE customers)",
                "(customers CROSS JOIN depots)");
        Arbitrary<String> trailingClauses = generateJoinedFragments(
                " ",
                2,
                "(i, n, x)",
                "NATURAL JOIN user",
                "TABLESAMPLE SYSTEM (100)",
                "GROUP BY c.id",
                "ORDER BY 1",
                ", unnest(ARRAY[c]) u",
                "-- ");
        return Combinators.combine(values, source, trailingClauses)
                .as((selectList, from, tail) -> "SELECT " + selectList + " FROM " + from + " c " + tail);
    }

    private static Arbitrary<String> generateJoinedFragments(String separator, int maxSize, String... fragments) {
        return Arbitraries.of(fragments)
                .list()
                .ofMaxSize(maxSize)
                .map(selectedFragments -> String.join(separator, selectedFragments));
    }

    /// Executes `sql` and returns the name and first value of each column, or empty if PostgreSQL rejects the
    /// statement.
    private Optional<List<String>> queryFirstRow(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSet result = statement.executeQuery(sql);
            List<String> row = new ArrayList<>();
            int columnCount = result.next() ? result.getMetaData().getColumnCount() : 0;
            for (int column = 1; column <= columnCount; column++) {
                row.add(result.getMetaData().getColumnLabel(column));
                row.add(String.valueOf(result.getString(column)));
            }
            return Optional.of(row);
        } catch (SQLException _) {
            return Optional.empty();
        }
    }
}
