package dev.tabletalk.core.profiling;

import static dev.tabletalk.core.profiling.SchemaProfileFixture.createPolicy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.SchemaObjectVisibility;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VisibilityResolverTest {
    private static final String SCRIPT = readSchemaScript();
    private static final TemporaryDatabase DATABASE = TestDatabaseFactory.createDatabase(SCRIPT);

    @TestFactory
    Stream<DynamicTest> propagatesHidingThroughLineage() {
        return Stream.of(SamplingLevel.OFF, SamplingLevel.FULL).flatMap(samplingLevel -> {
            var profile = SchemaProfileFixture.of(
                    DATABASE,
                    new DataAccessPolicy(
                            samplingLevel, List.of("audit"), List.of("customers.note"), List.of(), List.of()));
            return Pattern.compile("(?m)^-- (\\w+): ?(.*)$")
                    .matcher(SCRIPT)
                    .results()
                    .map(expected -> DynamicTest.dynamicTest(samplingLevel + " " + expected.group(1), () -> {
                        assertThat(String.join(" ", profile.getVisibleColumnNames(expected.group(1))))
                                .isEqualTo(expected.group(2));
                        assertThat(profile.getTable(expected.group(1)).isHidden())
                                .isEqualTo(expected.group(2).isEmpty());
                    }));
        });
    }

    @Test
    void recordsReasonForEachHiddenColumn() {
        var profile = SchemaProfileFixture.of(DATABASE, createPolicy(List.of(), List.of("customers.note"), List.of()));

        assertThat(profile.getColumn("customers.note").visibility()).isEqualTo(SchemaObjectVisibility.HIDDEN_BY_ADMIN);
        assertThat(profile.getColumn("customers.email").visibility())
                .isEqualTo(SchemaObjectVisibility.HIDDEN_BY_DEFAULT);
        assertThat(profile.getColumn("customers.shout").visibility())
                .isEqualTo(SchemaObjectVisibility.HIDDEN_BY_ORIGIN);
    }

    @Test
    void showsColumnsDerivedFromAllowedColumn() {
        var profile = SchemaProfileFixture.of(
                DATABASE,
                createPolicy(
                        List.of(),
                        List.of(),
                        List.of(
                                "customers.email",
                                "events.deep",
                                "api_keys.label",
                                "by_dynamic_sql.*",
                                "well_paid.*",
                                "oddly_named.sent_to",
                                "no.such")));

        assertThat(profile.getVisibleColumnNames("customers")).contains("email", "shout");
        assertThat(profile.getVisibleColumnNames("renamed")).contains("contact");
        assertThat(profile.getVisibleColumnNames("events_1")).contains("deep");
        assertThat(profile.getVisibleColumnNames("well_paid_count")).contains("n");
        assertThat(profile.getVisibleColumnNames("mailed")).contains("target");
        assertThat(profile.getVisibleColumnNames("api_keys")).containsExactly("label");
        assertThat(profile.getVisibleColumnNames("by_dynamic_sql")).containsExactly("a");
    }

    @Test
    void prioritizesHideEntriesOverAllowEntries() {
        var profile = SchemaProfileFixture.of(
                DATABASE,
                createPolicy(
                        List.of("audit"),
                        List.of("customers.email"),
                        List.of("customers.email", "renamed.contact", "audit.what", "counted.*")));

        assertThat(Stream.of("customers.email", "renamed.contact", "audit.what", "counted.n")
                        .map(profile::getColumn))
                .allMatch(Column::isHidden);
    }

    @Test
    void propagatesHidingFromPartitionToParent() {
        var profile = SchemaProfileFixture.of(
                DATABASE, createPolicy(List.of("former_customers"), List.of("events_1.plain"), List.of()));

        assertThat(profile.getVisibleColumnNames("events")).containsExactly("day");
        assertThat(profile.getTable("customers").isHidden()).isTrue();
    }

    @Test
    void inspectsJsonInPartitionOfHiddenParent() {
        var profile = SchemaProfileFixture.of(DATABASE, createPolicy(List.of("events_2"), List.of(), List.of()));

        assertThat(profile.getTable("events").isHidden()).isTrue();
        assertThat(profile.getVisibleColumnNames("events_1")).containsExactly("day", "plain");
    }

    @ParameterizedTest
    @ValueSource(strings = {"public.customers.name", " Customers.NAME ", "\"customers\".\"name\"", "customers.*"})
    void acceptsAlternativePolicyEntryFormats(String entry) {
        assertThat(SchemaProfileFixture.of(DATABASE, createPolicy(List.of(), List.of(entry), List.of()))
                        .getColumn("customers.name")
                        .isHidden())
                .isTrue();
    }

    @Test
    void throwsPolicyMismatchForUnmatchedHideEntry() {
        assertThatThrownBy(() -> SchemaProfileFixture.of(
                        DATABASE,
                        createPolicy(List.of("audits"), List.of("customers.ntoe", "customers.note"), List.of())))
                .isInstanceOfSatisfying(
                        OutageException.class,
                        outage -> assertThat(outage.toProblem().code()).isEqualTo(ProblemCode.POLICY_MISMATCH))
                .hasMessageContaining("the table audits and the column customers.ntoe,")
                .hasMessageContaining("remove \"audits\" from hide_tables and \"customers.ntoe\" from hide_columns.");
    }

    @Test
    void appliesGrantsAndViewLineageForRestrictedLogin() {
        String login = DATABASE.getName() + "_narrow";
        DATABASE.executeSql("""
                CREATE ROLE %1$s LOGIN PASSWORD 'p';
                GRANT SELECT ON renamed TO %1$s;
                GRANT SELECT (id) ON snapshots TO %1$s;
                """.formatted(login));

        var profile = SchemaProfileFixture.of(
                DATABASE.buildUrl(login, "p"), createPolicy(List.of(), List.of("customers.note"), List.of()));

        assertThat(profile.schema().getAllTables())
                .extracting(table -> table.name().name())
                .containsExactly("renamed", "snapshots");
        assertThat(profile.getVisibleColumnNames("renamed")).containsExactly("id");
        assertThat(profile.getColumn("snapshots.box").visibility()).isEqualTo(SchemaObjectVisibility.NOT_GRANTED);
    }

    private static String readSchemaScript() {
        try (InputStream in = requireNonNull(VisibilityResolverTest.class.getResourceAsStream("hiding.sql"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
