package dev.tabletalk.core.proposal;

import dev.tabletalk.core.proposal.TimeColumnSelector.RowTime;
import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.query.facts.TableFact;
import dev.tabletalk.core.query.facts.TableFact.DeprecatedTable;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A table with what was learned about it.
///
/// @param declaredName the table's name in a knowledge file
/// @param noun what one row is, in the singular; unique among the examined tables
/// @param referenced whether another table has a key to this one
/// @param parent the table of whose rows those of a `LINE_ITEM` table are parts
record ExaminedTable(
        Table table,
        String declaredName,
        String noun,
        boolean referenced,
        List<TableFact> facts,
        TableRole role,
        Optional<RowTime> time,
        Optional<ExaminedTable> parent) {

    TableName getName() {
        return table.name();
    }

    <T extends TableFact> Stream<T> streamFacts(Class<T> type) {
        return facts.stream().filter(type::isInstance).map(type::cast);
    }

    Stream<RowFlag> streamFlags(RowFlagKind... kinds) {
        return streamFacts(RowFlag.class).filter(flag -> List.of(kinds).contains(flag.kind()));
    }

    boolean isDeprecated() {
        return streamFacts(DeprecatedTable.class).findAny().isPresent();
    }

    /// Returns the column that identifies a row. It need not be declared unique.
    Optional<Column> findIdColumn() {
        String idName = "(" + Pattern.quote(SchemaVocabulary.formatRowNoun(getName())) + " ?)?id";
        return table.getVisibleColumns().stream()
                .filter(column -> table.primaryKey().equals(List.of(column.name()))
                        || SchemaVocabulary.formatWords(column.name()).matches(idName))
                .min(Comparator.comparing(column -> !table.primaryKey().contains(column.name())));
    }

    /// Returns the condition that a row has none of `flags`, with `qualifier` before each column.
    static Stream<String> formatUnflaggedSql(Stream<RowFlag> flags, String qualifier, boolean outerJoined) {
        return flags.map(flag -> flag.condition()
                .formatUnflaggedSql(
                        qualifier + SqlQuoter.quoteIdentifier(flag.column().name()),
                        outerJoined || flag.column().nullable()));
    }
}
