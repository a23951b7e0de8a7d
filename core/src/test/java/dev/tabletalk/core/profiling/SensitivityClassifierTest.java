package dev.tabletalk.core.profiling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnMaskingRules;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.ColumnValueProfile.UnknownValueProfile;
import dev.tabletalk.core.schema.SchemaObjectVisibility;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SensitivityClassifierTest {
    private static final Map<String, TypeFamily> FAMILIES = Map.ofEntries(
            Map.entry("text", TypeFamily.TEXT),
            Map.entry("date", TypeFamily.DATE),
            Map.entry("numeric", TypeFamily.DECIMAL),
            Map.entry("bigint", TypeFamily.INTEGER),
            Map.entry("integer", TypeFamily.INTEGER),
            Map.entry("uuid", TypeFamily.UUID),
            Map.entry("bytea", TypeFamily.BINARY),
            Map.entry("jsonb", TypeFamily.JSON),
            Map.entry("text[]", TypeFamily.ARRAY),
            Map.entry("boolean", TypeFamily.BOOLEAN),
            Map.entry("timestamptz", TypeFamily.TIMESTAMP_WITH_ZONE));

    @TestFactory
    Stream<DynamicTest> classifiesColumnsByNameAndType() throws IOException {
        try (InputStream in = requireNonNull(getClass().getResourceAsStream("names.txt"))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .map(line -> DynamicTest.dynamicTest(line, () -> assertClassification(line)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "api_keys, true", "ApiKey, true", "oauth_access_tokens, true", "user_credentials, true",
                "password_resets, true",
        "django_session, true", "sessions, false", "api_key_usage, false", "token_transfers, false",
                "secretaries, false"
    })
    void detectsCredentialTables(String name, boolean hidden) {
        assertThat(SensitivityClassifier.isCredentialTable(createTable(name, List.of())))
                .isEqualTo(hidden);
    }

    private static void assertClassification(String line) {
        String[] fields = line.split(" \\| ", -1);
        var type = new ColumnType(fields[1], requireNonNull(FAMILIES.get(fields[1])));
        Stream<String> misclassifiedNames =
                Stream.of(fields[2].split(" ", -1)).filter(name -> isHidden(name, type) != fields[0].equals("hidden"));

        assertThat(misclassifiedNames).isEmpty();
    }

    private static boolean isHidden(String name, ColumnType type) {
        String[] names = (name.contains(".") ? name : "things." + name).split("\\.", 2);
        var column = new Column(
                names[1],
                type,
                true,
                Optional.empty(),
                SchemaObjectVisibility.VISIBLE,
                new UnknownValueProfile(),
                ColumnMaskingRules.DEFAULT);
        return !new SensitivityClassifier()
                .findSensitiveColumns(createTable(names[0], List.of(column)))
                .isEmpty();
    }

    private static Table createTable(String name, List<Column> columns) {
        return new Table(
                new TableName("public", name),
                TableKind.TABLE,
                Optional.empty(),
                SchemaObjectVisibility.VISIBLE,
                OptionalLong.empty(),
                columns,
                List.of(),
                List.of(),
                List.of(),
                Optional.empty());
    }
}
