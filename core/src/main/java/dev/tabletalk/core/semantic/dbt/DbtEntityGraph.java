package dev.tabletalk.core.semantic.dbt;

import dev.tabletalk.core.semantic.dbt.DbtSemanticModel.DbtEntity;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The joins between semantic models. An entity joins to each other model in which it is not `foreign`.
final class DbtEntityGraph {
    private final List<DbtSemanticModel> models;
    private final Map<String, List<DbtSemanticModel>> targetsByEntity = new HashMap<>();

    /// A join from `source` to `target` on the entity `entityName`, which both have.
    record EntityJoin(DbtSemanticModel source, String entityName, DbtSemanticModel target) {
        /// Returns the join of two columns. Throws [UnsupportedEntryException] if it is anything else.
        JoinDefinition toDefinition() {
            if (!target.isUniqueEntity(target.findEntity(entityName).orElseThrow())) {
                throw new UnsupportedEntryException(
                        "Joins to a slowly changing dimension are not supported, and " + target.name() + " is one.");
            }
            return new JoinDefinition(
                    source.getTable() + "." + getColumn(source), target.getTable() + "." + getColumn(target));
        }

        /// Returns whether the join leads from a row to that same row.
        boolean isIdentity() {
            JoinDefinition definition = toDefinition();
            return definition.from().equals(definition.to());
        }

        private String getColumn(DbtSemanticModel model) {
            DbtEntity entity = model.findEntity(entityName).orElseThrow();
            return entity.findColumn()
                    .orElseThrow(() -> new UnsupportedEntryException("Expected a column as the entity %s of %s, got %s."
                            .formatted(entityName, model.name(), TextFormatter.quoteText(entity.expression()))));
        }
    }

    DbtEntityGraph(List<DbtSemanticModel> models) {
        this.models = models;
        models.forEach(model -> model.entities().stream()
                .filter(entity -> !entity.type().equals("foreign"))
                .forEach(entity -> targetsByEntity
                        .computeIfAbsent(entity.name(), _ -> new ArrayList<>())
                        .add(model)));
    }

    List<DbtSemanticModel> getModels() {
        return models;
    }

    List<JoinDefinition> importJoins(Consumer<SkippedDbtEntry> skippedSink) {
        List<JoinDefinition> joins = new ArrayList<>();
        streamJoins().forEach(join -> {
            try {
                if (!join.isIdentity()) {
                    joins.add(join.toDefinition());
                }
            } catch (UnsupportedEntryException e) {
                skippedSink.accept(e.toSkippedEntry(
                        "join",
                        join.source().name() + "." + join.entityName() + " → "
                                + join.target().name()));
            }
        });
        return joins;
    }

    Stream<EntityJoin> streamJoins() {
        return models.stream()
                .flatMap(model -> model.entities().stream().flatMap(entity -> streamJoins(model, entity.name())));
    }

    /// Returns the chains of joins from `source` that follow `entityNames`.
    List<List<EntityJoin>> findPaths(DbtSemanticModel source, List<String> entityNames) {
        if (entityNames.isEmpty()) {
            return List.of(List.of());
        }
        return streamJoins(source, entityNames.getFirst())
                .flatMap(join -> findPaths(join.target(), entityNames.subList(1, entityNames.size())).stream()
                        .map(rest ->
                                Stream.concat(Stream.of(join), rest.stream()).toList()))
                .toList();
    }

    /// Rewrites `expression`, which is over the last table of `path`, for use on the first. Each column
    /// names its key columns, so that no other join to the same table can be taken.
    static String formatJoinedExpression(List<EntityJoin> path, String expression) {
        String keyColumns = path.stream()
                .filter(join -> !join.isIdentity())
                .map(join -> SqlQuoter.quoteIdentifier(join.getColumn(join.source())) + ".")
                .collect(Collectors.joining());
        if (keyColumns.isEmpty()) {
            return expression;
        }
        EntityJoin lastJoin = path.getLast();
        String qualifier = keyColumns
                + SqlQuoter.quoteIdentifier(lastJoin.target().relation().name()) + ".";
        String sql = DbtSqlRewriter.replaceColumns(expression, column -> qualifier + SqlQuoter.quoteIdentifier(column));
        // An ELSE or a coalesce would give a value to a row that joins nothing.
        return DbtSqlRewriter.findColumnName(expression).isPresent()
                ? sql
                : "CASE WHEN %s IS NOT NULL THEN %s END"
                        .formatted(qualifier + SqlQuoter.quoteIdentifier(lastJoin.getColumn(lastJoin.target())), sql);
    }

    private Stream<EntityJoin> streamJoins(DbtSemanticModel source, String entityName) {
        return source.findEntity(entityName).stream()
                .flatMap(_ -> targetsByEntity.getOrDefault(entityName, List.of()).stream())
                .filter(target -> !target.name().equals(source.name()))
                .map(target -> new EntityJoin(source, entityName, target));
    }
}
