package dev.tabletalk.core.semantic.catalog;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension.DimensionSource;
import dev.tabletalk.core.semantic.catalog.SemanticModelProblem.ModelSection;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/// Resolves each entry of a semantic model on its own, and collects a problem for each invalid one.
final class SemanticModelResolver {
    private final SqlFragmentResolver fragmentResolver;
    private final MetricDefinitionResolver metricResolver;
    private final List<SemanticModelProblem> problems = new ArrayList<>();
    private final List<ResolvedMetric> metrics = new ArrayList<>();
    private final Set<String> metricNames = new HashSet<>();
    private final Map<String, List<DimensionSource>> dimensionSourcesByName = new LinkedHashMap<>();
    private final SemanticModel validModel;

    SemanticModelResolver(
            SemanticModel model,
            Schema schema,
            JoinPathFinder pathFinder,
            Function<String, Optional<Problem>> sqlValidator) {
        fragmentResolver = new SqlFragmentResolver(schema, pathFinder, sqlValidator);
        metricResolver = new MetricDefinitionResolver(schema, fragmentResolver, model.metrics());
        validModel = new SemanticModel(
                resolveSection(
                        ModelSection.INSTRUCTIONS, model.instructions(), text -> text, this::validateInstruction),
                resolveSection(ModelSection.TABLES, model.tables(), TableDefinition::name, this::validateTable),
                resolveSection(ModelSection.JOINS, model.joins(), JoinDefinition::from, this::validateJoin),
                resolveSection(ModelSection.METRICS, model.metrics(), MetricDefinition::name, this::addMetric),
                resolveSection(
                        ModelSection.DIMENSIONS, model.dimensions(), DimensionDefinition::name, this::addDimension));
    }

    SemanticModel getValidModel() {
        return validModel;
    }

    List<SemanticModelProblem> getProblems() {
        return List.copyOf(problems);
    }

    List<ResolvedMetric> getMetrics() {
        return List.copyOf(metrics);
    }

    List<ResolvedDimension> getDimensions() {
        return dimensionSourcesByName.values().stream()
                .map(sources -> new ResolvedDimension(List.copyOf(sources)))
                .toList();
    }

    private <T> List<T> resolveSection(
            ModelSection section, List<T> entries, Function<T, String> nameGetter, Consumer<T> entryResolver) {
        List<T> validEntries = new ArrayList<>();
        for (int index = 0; index < entries.size(); index++) {
            T entry = entries.get(index);
            try {
                entryResolver.accept(entry);
                validEntries.add(entry);
            } catch (InvalidDefinitionException e) {
                problems.add(e.toProblem(section, index, nameGetter.apply(entry)));
            }
        }
        return List.copyOf(validEntries);
    }

    private void validateInstruction(String instruction) {
        if (instruction.isBlank()) {
            throw new InvalidDefinitionException("The instruction is empty.");
        }
    }

    private void validateTable(TableDefinition definition) {
        Table table = fragmentResolver.resolveTable(definition.name());
        definition
                .columns()
                .forEach(column -> ignoreHiddenData(() -> fragmentResolver.resolveColumn(table, column.name())));
        definition.uniqueKeys().stream()
                .flatMap(List::stream)
                .forEach(name -> ignoreHiddenData(() -> fragmentResolver.resolveColumn(table, name)));
        definition
                .filter()
                .ifPresent(filter -> ignoreHiddenData(() -> {
                    if (fragmentResolver.resolveCondition(table, filter).columns().stream()
                            .anyMatch(column -> !column.path().keys().isEmpty())) {
                        throw new InvalidDefinitionException(
                                "Invalid filter: a table filter can read another table only in a subquery.");
                    }
                }));
    }

    /// Hiding a column must not lift its table's filter, which the guard applies without showing the
    /// column.
    private static void ignoreHiddenData(Runnable validation) {
        try {
            validation.run();
        } catch (InvalidDefinitionException e) {
            if (!e.isHiddenData()) {
                throw e;
            }
        }
    }

    private void validateJoin(JoinDefinition join) {
        ColumnType fromType = resolveQualifiedColumn(join.from()).type();
        ColumnType toType = resolveQualifiedColumn(join.to()).type();
        if (fromType.family() != toType.family()
                && !(fromType.family().isNumber() && toType.family().isNumber())) {
            throw new InvalidDefinitionException("Cannot join " + join.from() + " (" + fromType.name() + ") to "
                    + join.to() + " (" + toType.name() + "): the types differ.");
        }
    }

    private Column resolveQualifiedColumn(String name) {
        int dotIndex = name.lastIndexOf('.');
        if (dotIndex < 1) {
            throw new InvalidDefinitionException("Expected table.column, got " + TextFormatter.quoteText(name) + ".");
        }
        return fragmentResolver.resolveColumn(
                fragmentResolver.resolveTable(name.substring(0, dotIndex)), name.substring(dotIndex + 1));
    }

    private void addMetric(MetricDefinition definition) {
        if (!metricNames.add(requireName(definition.name()))) {
            throw new InvalidDefinitionException("Another metric has the same name.");
        }
        metrics.add(metricResolver.resolveMetric(definition));
    }

    private void addDimension(DimensionDefinition definition) {
        String key = requireName(definition.name());
        Table table = fragmentResolver.resolveTable(definition.table());
        SqlFragment sql = fragmentResolver.resolveRowExpression(table, definition.expression());
        if (sql.columns().stream().anyMatch(column -> column.column().masking().isPseudonymized())) {
            throw new InvalidDefinitionException("The values of a hidden key cannot be shown or filtered.", true);
        }
        List<DimensionSource> sources = dimensionSourcesByName.computeIfAbsent(key, _ -> new ArrayList<>());
        if (sources.stream().anyMatch(source -> source.table().equals(table.name()))) {
            throw new InvalidDefinitionException("Another dimension of " + definition.table() + " has the same name.");
        }
        sources.add(new DimensionSource(definition, table.name(), sql));
    }

    private static String requireName(String name) {
        String key = MetricCatalog.normalizeName(name);
        if (key.isEmpty()) {
            throw new InvalidDefinitionException("The name is empty.");
        }
        return key;
    }
}
