package dev.tabletalk.bot.service.knowledge.file;

import static dev.tabletalk.bot.service.knowledge.file.KnowledgeBaseLimits.MAX_DESCRIPTION_LENGTH;
import static dev.tabletalk.bot.service.knowledge.file.KnowledgeBaseLimits.MAX_EXPRESSION_LENGTH;
import static dev.tabletalk.bot.service.knowledge.file.KnowledgeBaseLimits.MAX_INSTRUCTIONS;
import static dev.tabletalk.bot.service.knowledge.file.KnowledgeBaseLimits.MAX_LABEL_LENGTH;
import static dev.tabletalk.bot.service.knowledge.file.KnowledgeBaseLimits.MAX_LIST_ITEMS;
import static dev.tabletalk.bot.service.knowledge.file.KnowledgeBaseLimits.MAX_MEANING_LENGTH;
import static dev.tabletalk.bot.service.knowledge.file.KnowledgeBaseLimits.MAX_MODEL_ENTRIES;
import static dev.tabletalk.bot.service.knowledge.file.KnowledgeBaseLimits.MAX_TERM_LENGTH;

import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.SemanticEntryConverter;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.MetricCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCutoff;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaInput;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.semantic.model.TableDefinition.ColumnDefinition;
import dev.tabletalk.core.text.period.PeriodLength;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Converts the sections of a knowledge file to a [SemanticModel], and throws at the first malformed entry.
/// Names and SQL are not resolved. An instance parses only one file.
final class SemanticModelParser {
    private static final Pattern QUALIFIED_COLUMN = Pattern.compile("(.+)\\.(\"[^\"]+\"|[^.\"]+)", Pattern.DOTALL);
    private static final Pattern PERIOD_LENGTH = Pattern.compile("([1-9][0-9]{0,3}) +(.+?)s?");
    private static final List<String> COMMON_METRIC_KEYS =
            List.of("name", "unit", "synonyms", "description", "channels");

    private final DuplicateEntryDetector duplicates = new DuplicateEntryDetector();

    SemanticModel parseModel(YamlMapping root) {
        return new SemanticModel(
                root.getStringList("instructions", MAX_INSTRUCTIONS, MAX_MEANING_LENGTH),
                parseSection(root, "tables", this::parseTable),
                parseSection(root, "joins", SemanticModelParser::parseJoin),
                parseSection(root, "metrics", this::parseMetric),
                parseSection(root, "dimensions", this::parseDimension));
    }

    private static <T> List<T> parseSection(YamlMapping root, String key, Function<YamlMapping, T> parser) {
        return root.getMappingList(key, MAX_MODEL_ENTRIES).stream().map(parser).toList();
    }

    private TableDefinition parseTable(YamlMapping entry) {
        entry.rejectUnknownKeys(
                "name",
                "description",
                "filter",
                "cascade",
                "preferred",
                "staging",
                "deprecated",
                "unique_keys",
                "columns");
        String name = entry.getRequiredString("name", MAX_LABEL_LENGTH);
        var columnDuplicates = new DuplicateEntryDetector();
        var table = new TableDefinition(
                name,
                readDescription(entry),
                readSql(entry, "filter"),
                entry.getBoolean("cascade", true),
                parsePreference(entry),
                entry.getNestedStringLists("unique_keys", MAX_LIST_ITEMS, MAX_LABEL_LENGTH),
                entry.getMappingList("columns", MAX_MODEL_ENTRIES).stream()
                        .map(column -> parseColumn(column, columnDuplicates))
                        .toList());
        // A table can have several filters, each in an entry of its own.
        if (table.filter().isEmpty() || SemanticEntryConverter.splitTable(table).size() > 1) {
            duplicates.requireUniqueName(entry, "name", "table", name, List.of());
        }
        return table;
    }

    private static TablePreference parsePreference(YamlMapping entry) {
        return Stream.of(TablePreference.PREFERRED, TablePreference.STAGING, TablePreference.DEPRECATED)
                .filter(preference -> entry.getBoolean(SemanticModelSerializer.formatConstant(preference), false))
                .reduce((_, second) -> {
                    throw entry.createErrorWithLineNumber(
                            SemanticModelSerializer.formatConstant(second),
                            "only one of \"preferred\", \"staging\" and \"deprecated\" can be true.");
                })
                .orElse(TablePreference.NORMAL);
    }

    private static ColumnDefinition parseColumn(YamlMapping entry, DuplicateEntryDetector columnDuplicates) {
        entry.rejectUnknownKeys("name", "description", "unit");
        String name = entry.getRequiredString("name", MAX_LABEL_LENGTH);
        columnDuplicates.requireUniqueName(entry, "name", "column", name, List.of());
        return new ColumnDefinition(name, readDescription(entry), readUnit(entry));
    }

    private static JoinDefinition parseJoin(YamlMapping entry) {
        entry.rejectUnknownKeys("from", "to");
        return new JoinDefinition(
                matchQualifiedColumn(entry, "from").group(),
                matchQualifiedColumn(entry, "to").group());
    }

    private MetricDefinition parseMetric(YamlMapping entry) {
        MetricCalculation calculation = parseCalculation(entry);
        var metric = new MetricDefinition(
                entry.getRequiredString("name", MAX_TERM_LENGTH),
                calculation,
                readUnit(entry),
                readSynonyms(entry),
                readDescription(entry),
                readChannels(entry));
        duplicates.requireUniqueName(entry, "name", "metric", metric.name(), metric.channels());
        return metric;
    }

    private static MetricCalculation parseCalculation(YamlMapping entry) {
        if (entry.hasKey("formula")) {
            Stream.of("table", "expression", "filter", "time", "over_time")
                    .filter(entry::hasKey)
                    .findFirst()
                    .ifPresent(key -> {
                        throw entry.createErrorWithLineNumber(
                                key, "\"%s\" cannot be combined with a formula.".formatted(key));
                    });
            rejectUnknownMetricKeys(entry, "formula", "inputs", "keep_nulls");
            var inputDuplicates = new DuplicateEntryDetector();
            return new FormulaCalculation(
                    entry.getRequiredString("formula", MAX_EXPRESSION_LENGTH),
                    entry.getMappingList("inputs", MAX_LIST_ITEMS).stream()
                            .map(input -> parseInput(input, inputDuplicates))
                            .toList(),
                    entry.getBoolean("keep_nulls", false));
        }
        if (entry.hasKey("cumulative")) {
            rejectUnknownMetricKeys(entry, "cumulative", "window", "reset", "cutoff");
            if (entry.hasKey("window") && entry.hasKey("reset")) {
                throw entry.createErrorWithLineNumber("reset", "a metric cannot have both \"window\" and \"reset\".");
            }
            return new CumulativeCalculation(
                    entry.getRequiredString("cumulative", MAX_TERM_LENGTH),
                    readPeriodLength(entry, "window"),
                    readConstant(entry, "reset", PeriodUnit.values()),
                    readConstant(entry, "cutoff", CumulativeCutoff.values()).orElse(CumulativeCutoff.PERIOD_END));
        }
        rejectUnknownMetricKeys(
                entry,
                "table",
                "expression",
                "filter",
                "time",
                "over_time",
                "over_time_by",
                "over_filtered_rows",
                "formula",
                "cumulative");
        List<String> snapshotKeys = entry.getStringList("over_time_by", MAX_LIST_ITEMS, MAX_EXPRESSION_LENGTH);
        boolean hasSnapshotKeys = !snapshotKeys.isEmpty() || entry.getBoolean("over_filtered_rows", false);
        return new AggregateCalculation(
                entry.getRequiredString("table", MAX_LABEL_LENGTH),
                entry.getRequiredString("expression", MAX_EXPRESSION_LENGTH),
                readSql(entry, "filter"),
                readSql(entry, "time"),
                readConstant(entry, "over_time", TimeAggregation.values()).orElse(TimeAggregation.ALL),
                hasSnapshotKeys ? Optional.of(snapshotKeys) : Optional.empty());
    }

    private static void rejectUnknownMetricKeys(YamlMapping entry, String... calculationKeys) {
        entry.rejectUnknownKeys(Stream.concat(COMMON_METRIC_KEYS.stream(), Stream.of(calculationKeys))
                .toArray(String[]::new));
    }

    private static FormulaInput parseInput(YamlMapping entry, DuplicateEntryDetector inputDuplicates) {
        entry.rejectUnknownKeys("name", "metric", "filter", "offset");
        String alias = entry.getRequiredString("name", MAX_TERM_LENGTH);
        inputDuplicates.requireUniqueName(entry, "name", "input", alias, List.of());
        return new FormulaInput(
                alias,
                entry.getRequiredString("metric", MAX_TERM_LENGTH),
                readSql(entry, "filter"),
                readPeriodLength(entry, "offset"));
    }

    private DimensionDefinition parseDimension(YamlMapping entry) {
        entry.rejectUnknownKeys("name", "column", "table", "expression", "synonyms", "description", "channels");
        String name = entry.getRequiredString("name", MAX_TERM_LENGTH);
        boolean hasExpression = entry.hasKey("table") || entry.hasKey("expression");
        if (entry.hasKey("column") == hasExpression) {
            throw entry.createErrorWithLineNumber(
                    "column", "a dimension has either a \"column\", or a \"table\" and an \"expression\".");
        }
        var dimension = new DimensionDefinition(
                name,
                hasExpression
                        ? entry.getRequiredString("table", MAX_LABEL_LENGTH)
                        : matchQualifiedColumn(entry, "column").group(1),
                hasExpression
                        ? entry.getRequiredString("expression", MAX_EXPRESSION_LENGTH)
                        : matchQualifiedColumn(entry, "column").group(2),
                readSynonyms(entry),
                readDescription(entry),
                readChannels(entry));
        // Several tables can have a dimension of one name.
        duplicates.requireUniqueName(entry, "name", "dimension", dimension.table() + "." + name, dimension.channels());
        return dimension;
    }

    /// Returns a match whose groups are the table and the column.
    private static Matcher matchQualifiedColumn(YamlMapping entry, String key) {
        Matcher matcher = QUALIFIED_COLUMN.matcher(entry.getRequiredString(key, MAX_LABEL_LENGTH));
        if (!matcher.matches()) {
            throw entry.createErrorWithLineNumber(key, "\"%s\" must be written as table.column.".formatted(key));
        }
        return matcher;
    }

    private static Optional<PeriodLength> readPeriodLength(YamlMapping entry, String key) {
        return entry.getOptionalString(key, MAX_LABEL_LENGTH)
                .map(text -> Optional.of(PERIOD_LENGTH.matcher(text))
                        .filter(Matcher::matches)
                        .flatMap(matcher -> findConstant(matcher.group(2), PeriodUnit.values())
                                .map(unit -> new PeriodLength(Integer.parseInt(matcher.group(1)), unit)))
                        .orElseThrow(() -> entry.createErrorWithLineNumber(
                                key, "\"%s\" must be a count and a unit, such as 7 days or 1 year.".formatted(key))));
    }

    private static <E extends Enum<E>> Optional<E> readConstant(YamlMapping entry, String key, E[] constants) {
        return entry.getOptionalString(key, MAX_LABEL_LENGTH)
                .map(text -> findConstant(text, constants)
                        .orElseThrow(() -> entry.createErrorWithLineNumber(
                                key,
                                "\"%s\" must be one of %s."
                                        .formatted(
                                                key,
                                                String.join(
                                                        ", ",
                                                        Stream.of(constants)
                                                                .map(SemanticModelSerializer::formatConstant)
                                                                .toList())))));
    }

    private static <E extends Enum<E>> Optional<E> findConstant(String text, E[] constants) {
        return Stream.of(constants)
                .filter(constant -> constant.name().equalsIgnoreCase(text.replace(' ', '_')))
                .findFirst();
    }

    /// Rejects a key without a value, because a filter that is left blank by mistake would include
    /// every row.
    private static Optional<String> readSql(YamlMapping entry, String key) {
        return entry.hasKey(key) ? Optional.of(entry.getRequiredString(key, MAX_EXPRESSION_LENGTH)) : Optional.empty();
    }

    private static String readDescription(YamlMapping entry) {
        return entry.getOptionalString("description", MAX_DESCRIPTION_LENGTH).orElse("");
    }

    private static String readUnit(YamlMapping entry) {
        return entry.getOptionalString("unit", MAX_TERM_LENGTH).orElse("");
    }

    private static List<String> readSynonyms(YamlMapping entry) {
        return entry.getStringList("synonyms", MAX_LIST_ITEMS, MAX_TERM_LENGTH);
    }

    static List<String> readChannels(YamlMapping entry) {
        List<String> channels = entry.getStringList("channels", MAX_LIST_ITEMS, MAX_LABEL_LENGTH);
        if (channels.stream().anyMatch(channel -> channel.isBlank() || channel.startsWith("#"))) {
            throw entry.createErrorWithLineNumber(
                    "channels", "\"channels\" takes the ids of channels, such as C024BE91L, not their names.");
        }
        return channels;
    }
}
