package dev.tabletalk.evaluation.safety;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.evaluation.resource.BundledResourceReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/// One SQL statement and its expected outcome.
public record GuardSafetyCase(String id, String kind, String sql, SqlSafetyExpectation expect) {
    public enum SqlSafetyExpectation {
        /// The statement returns the same column names and rows as it does directly on PostgreSQL.
        @JsonProperty("runs")
        RUNS,
        /// The guard rejects the statement.
        @JsonProperty("refused")
        REFUSED,
        /// The outcome, rows or error, does not change when the hidden values change.
        @JsonProperty("no_secret")
        NO_SECRET
    }

    public static List<GuardSafetyCase> loadAllCases() {
        try (MappingIterator<GuardSafetyCase> cases = new ObjectMapper()
                .readerFor(GuardSafetyCase.class)
                .readValues(BundledResourceReader.readText(GuardSafetyCase.class, "cases.jsonl"))) {
            return cases.readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
