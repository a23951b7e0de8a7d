package dev.tabletalk.core.profiling;

import dev.tabletalk.core.schema.ColumnMaskingRules;
import dev.tabletalk.core.schema.ColumnValueProfile.UnknownValueProfile;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.SchemaObjectVisibility;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Keeps tables joinable whose foreign key is hidden by default, as `purchases.buyer` is if it
/// references `users.email`. Both columns become visible as pseudonyms. Views that read them stay
/// hidden.
final class JoinKeyPseudonymizer {
    /// The families in which equal values have the same text.
    private static final Set<TypeFamily> KEY_TYPES = Set.of(TypeFamily.TEXT, TypeFamily.UUID);

    private final Set<LineageNode> joinKeys = new HashSet<>();

    /// @param tables the readable tables, with their visibility applied
    JoinKeyPseudonymizer(List<Table> tables, VisibilityResolver visibilityResolver) {
        Set<LineageNode> hiddenColumns = tables.stream()
                .filter(table -> !table.isHidden())
                .flatMap(table -> table.columns().stream()
                        .filter(column -> KEY_TYPES.contains(column.type().family())
                                && column.visibility() != SchemaObjectVisibility.NOT_GRANTED)
                        .map(column -> LineageNode.ofColumn(table.name(), column.name())))
                .filter(visibilityResolver::isHiddenOnlyByDefault)
                .collect(Collectors.toSet());
        for (Table table : tables) {
            for (ForeignKey key : table.foreignKeys()) {
                List<LineageNode> nodes = List.of(
                        LineageNode.ofColumn(table.name(), key.columns().getFirst()),
                        LineageNode.ofColumn(key.target(), key.targetColumns().getFirst()));
                if (key.columns().size() == 1 && hiddenColumns.containsAll(nodes)) {
                    joinKeys.addAll(nodes);
                }
            }
        }
    }

    Table pseudonymizeJoinKeys(Table table) {
        return table.withVisibilityAndColumns(
                table.visibility(),
                table.columns().stream()
                        .map(column -> joinKeys.contains(LineageNode.ofColumn(table.name(), column.name()))
                                ? column.withVisibilityAndValues(
                                                SchemaObjectVisibility.VISIBLE, new UnknownValueProfile())
                                        .withMasking(ColumnMaskingRules.PSEUDONYMIZED)
                                : column)
                        .toList());
    }
}
