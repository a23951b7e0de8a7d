package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Something about a table that a query must respect to return a correct figure. A fact is a hypothesis
/// from names, keys, comments and a sample; a check confirms by a probe that it matters to a given
/// result.
public sealed interface TableFact {
    /// Rows that a figure normally leaves out.
    ///
    /// @param certain false if counting the flagged rows is also a fair reading of most questions
    /// @param relatedColumns other columns with which a query can select the same rows
    record RowFlag(
            RowFlagKind kind, Column column, FlagCondition condition, boolean certain, List<String> relatedColumns)
            implements TableFact {
        public RowFlag withCondition(FlagCondition newCondition) {
            return new RowFlag(kind, column, newCondition, certain, relatedColumns);
        }
    }

    /// The table has one row per `dateColumn` and `entityColumns`, and may repeat a level on each date.
    ///
    /// @param measures the measures that are not named as flows, with the evidence that each is a level
    record SnapshotGrain(String dateColumn, List<String> entityColumns, Map<String, LevelEvidence> measures)
            implements TableFact {
        /// Returns the measures that must not be summed across dates.
        public List<String> listLevelColumns() {
            return measures.keySet().stream()
                    .filter(column -> measures.get(column) == LevelEvidence.DECLARED)
                    .sorted()
                    .toList();
        }
    }

    /// Why a measure is taken for a level, such as a balance, and not for a flow, such as sales.
    enum LevelEvidence {
        /// A name or a comment says so.
        DECLARED,
        /// It barely changes from one date to the next.
        STEADY,
        NONE
    }

    /// An average or a ratio for each row, which must be weighted when rows are combined.
    ///
    /// @param certain false if `weightColumn` is only the likeliest weight, and each row may be one
    ///     observation
    record StoredMean(String column, String weightColumn, boolean certain) implements TableFact {}

    /// An amount in hundredths of a currency unit.
    record MinorUnitAmount(String column) implements TableFact {}

    /// Amounts whose currency varies by row.
    ///
    /// @param parentKey present if `currencyColumn` belongs to the table that this key references
    /// @param certain false if the amounts may be in one currency although `currencyColumn` varies
    record RowCurrency(
            List<String> amountColumns, String currencyColumn, Optional<ForeignKey> parentKey, boolean certain)
            implements TableFact {}

    /// A number or date that is stored in a column of another type.
    record EncodedColumn(String column, ValueEncoding encoding) implements TableFact {}

    /// The table's sample could not be read or analyzed, so other facts may be missing.
    record UnreadSample() implements TableFact {}

    /// A copy or a deprecated table.
    ///
    /// @param original the table to use instead, if it is known
    record DeprecatedTable(Optional<TableName> original) implements TableFact {}

    /// A table whose comment says what it does not contain, as in "Price offers. Not sales."
    ///
    /// @param source the table that has `subject`, if the comment names it
    record DisclaimedSubject(String subject, Optional<TableName> source) implements TableFact {}
}
