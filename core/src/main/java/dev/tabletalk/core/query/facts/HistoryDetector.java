package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.query.facts.FlagCondition.EarlierVersionFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.ExpiredFlagCondition;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Finds whether a table keeps past versions of its rows, by a current flag, a validity range or a
/// version number.
final class HistoryDetector {
    private static final Pattern VERSION_WORD = ColumnTraits.compileWords("valid|effective|eff|row|record|scd|version");
    private static final Pattern RANGE_START_WORD =
            ColumnTraits.compileWords("from|start|starts|started|begin|since|effective|eff");
    private static final Pattern RANGE_END_WORD = ColumnTraits.compileWords(
            "to|until|till|thru|through|end|ends|ended|exp|expiry|expiration|expired|expires");
    private static final Pattern HISTORY_WORD =
            ColumnTraits.compileWords("history|hist|versions?|versioned|scd2?|type 2|slowly changing");

    private static final Pattern VERSION_NAME = Pattern.compile(
            "((row|record) )?(version|ver|revision|rev)( (no|nr|num|number))?|(valid|effective|eff) (from|date|dt|on|at)");

    private HistoryDetector() {}

    /// Returns the flag that marks the past versions.
    ///
    /// @param currentFlag a flag such as `is_current`, which is preferred to the validity range
    static Optional<RowFlag> detectHistory(Table table, RowSample sample, Optional<RowFlag> currentFlag) {
        Optional<Column> end = findDateColumn(table, RANGE_END_WORD, Optional.empty());
        Optional<Column> start = findDateColumn(table, RANGE_START_WORD, end);
        List<String> versionColumns = table.getVisibleColumns().stream()
                .filter(column -> Stream.of(start, end).anyMatch(Optional.of(column)::equals)
                        || ColumnTraits.matchesName(column, VERSION_NAME))
                .map(Column::name)
                .toList();
        boolean declared = ColumnTraits.hasNameOrCommentWord(table, HISTORY_WORD);
        if (currentFlag.isPresent()) {
            return currentFlag.map(flag -> new RowFlag(
                    flag.kind(),
                    flag.column(),
                    flag.condition(),
                    declared || !versionColumns.isEmpty(),
                    versionColumns));
        }
        if (start.isEmpty() || end.isEmpty()) {
            return detectVersionSequence(table, sample);
        }
        boolean named = ColumnTraits.hasNameWord(start.get(), VERSION_WORD)
                || end.get().comment().orElse("").matches("(?is).*\\bcurrent.*");
        // Coupons and contracts have such a range too, but no entity with one open row and several closed ones.
        boolean hasVersions =
                hasOneOpenRowPerEntity(table, sample, end.get()) || (declared && named && sample.isPartial());
        return hasVersions
                ? Optional.of(new RowFlag(
                        RowFlagKind.SUPERSEDED,
                        end.get(),
                        new ExpiredFlagCondition(),
                        declared || named,
                        versionColumns))
                : Optional.empty();
    }

    /// Detects a version number or start date that tells apart the several rows of one entity.
    private static Optional<RowFlag> detectVersionSequence(Table table, RowSample sample) {
        return table.getVisibleColumns().stream()
                .filter(version -> ColumnTraits.matchesName(version, VERSION_NAME)
                        && (version.type().family() == TypeFamily.INTEGER
                                || version.type().family().isDateOrTimestamp()))
                .flatMap(version -> table.getVisibleColumns().stream()
                        .filter(entity -> !entity.equals(version)
                                && (ColumnTraits.isIdentifier(table, entity) || ColumnTraits.isText(entity))
                                && isVersionedEntity(sample.listValues(entity), sample.listValues(version)))
                        .map(entity -> new RowFlag(
                                RowFlagKind.SUPERSEDED,
                                version,
                                new EarlierVersionFlagCondition(table.name(), entity.name(), version.name()),
                                table.uniqueKeys().contains(List.of(entity.name(), version.name())),
                                List.of())))
                .min(Comparator.comparing(flag -> !flag.certain()));
    }

    private static boolean isVersionedEntity(List<Optional<String>> entities, List<Optional<String>> versions) {
        return entities.size() == versions.size()
                && Set.copyOf(entities).size() < entities.size()
                && IntStream.range(0, entities.size())
                                .mapToObj(row -> List.of(entities.get(row), versions.get(row)))
                                .distinct()
                                .count()
                        == entities.size();
    }

    private static Optional<Column> findDateColumn(Table table, Pattern word, Optional<Column> excluded) {
        return table.getVisibleColumns().stream()
                .filter(column -> column.type().family().isDateOrTimestamp()
                        && ColumnTraits.hasNameWord(column, word)
                        && !excluded.equals(Optional.of(column)))
                .min(Comparator.comparing(column -> !ColumnTraits.hasNameWord(column, VERSION_WORD)));
    }

    private static boolean hasOneOpenRowPerEntity(Table table, RowSample sample, Column end) {
        List<Boolean> openRows = sample.listValues(end).stream()
                .map(value -> value.map(date -> date.compareTo("2090") > 0).orElse(true))
                .toList();
        return table.getVisibleColumns().stream()
                .filter(column -> ColumnTraits.isIdentifier(table, column) || ColumnTraits.isText(column))
                .map(sample::listValues)
                .filter(entities -> entities.size() == openRows.size())
                .anyMatch(entities -> {
                    List<Optional<String>> openEntities = IntStream.range(0, entities.size())
                            .filter(openRows::get)
                            .mapToObj(entities::get)
                            .toList();
                    int entityCount = Set.copyOf(entities).size();
                    return Set.copyOf(openEntities).size() == openEntities.size()
                            && openEntities.size() >= Math.max(2, entityCount / 2)
                            && entityCount < entities.size();
                });
    }
}
