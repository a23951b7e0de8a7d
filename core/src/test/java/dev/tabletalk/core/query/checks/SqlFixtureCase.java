package dev.tabletalk.core.query.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/// One case of a fixture file: a query and the expectations in its `-- key: value` lines.
record SqlFixtureCase(String name, String sql, Map<String, String> expected) {
    static Stream<DynamicTest> createDynamicTests(String file, Consumer<SqlFixtureCase> test) {
        return Arrays.stream(readResource(file).split("(?m)^-- case: "))
                .skip(1)
                .map(SqlFixtureCase::parse)
                .map(sqlFixtureCase -> DynamicTest.dynamicTest(sqlFixtureCase.name, () -> test.accept(sqlFixtureCase)));
    }

    static String readResource(String file) {
        try (InputStream stream = Objects.requireNonNull(SqlFixtureCase.class.getResourceAsStream("/checks/" + file))) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SqlFixtureCase parse(String text) {
        List<String> lines = text.lines().toList();
        String sql =
                lines.stream().skip(1).filter(line -> !line.startsWith("-- ")).collect(Collectors.joining("\n"));
        Map<String, String> expected = lines.stream()
                .filter(line -> line.startsWith("-- "))
                .map(line -> line.substring(3).split(": ", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        assertThat(expected.keySet())
                .isNotEmpty()
                .isSubsetOf(
                        "finds",
                        "says",
                        "rows",
                        "period",
                        "asks",
                        "question",
                        "earlier",
                        "definition",
                        "repair",
                        "alternative");
        return new SqlFixtureCase(lines.getFirst(), sql, expected);
    }

    /// Returns the `question` line, with the optional `earlier` question and `definition`.
    Optional<AskedQuestion> findQuestion() {
        return Optional.ofNullable(expected.get("question"))
                .map(text -> new AskedQuestion(
                        text,
                        Stream.ofNullable(expected.get("earlier")).toList(),
                        Stream.ofNullable(expected.get("definition")).toList(),
                        Month.JANUARY));
    }

    void assertExpectedValue(String key, String actual) {
        assertThat(actual).as(key).isEqualTo(expected.getOrDefault(key, actual));
    }

    void assertMessageContainsExpectedText(String actual) {
        assertThat(actual).contains(expected.getOrDefault("says", ""));
    }

    void assertExpectedCaveats(List<Caveat> caveats) {
        assertExpectedValue(
                "finds",
                caveats.isEmpty()
                        ? "nothing"
                        : caveats.stream().map(caveat -> caveat.code().name()).collect(Collectors.joining(", ")));
        assertExpectedValue(
                "repair", caveats.stream().anyMatch(caveat -> caveat.repair().isPresent()) ? "yes" : "no");
        assertMessageContainsExpectedText(caveats.stream().map(Caveat::message).collect(Collectors.joining(" ")));
    }
}
