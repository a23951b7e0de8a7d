package dev.tabletalk.core.proposal;

import dev.tabletalk.core.query.facts.TableFact;
import dev.tabletalk.core.query.facts.TableFact.EncodedColumn;
import dev.tabletalk.core.query.facts.ValueEncoding;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Selects the column that says when a row happened or began.
final class TimeColumnSelector {
    private static final Pattern OTHER_TIME_WORD = SchemaVocabulary.compileWords(
            "updated?|modified|last|next|first|deleted|synced|loaded|ingested|imported|etl|birth|birthday|dob|due|expir\\w*"
                    + "|expected|estimated|planned|cancel\\w*|voided|valid|effective|end|ends|ended|until|to");
    private static final Pattern OCCURRENCE_WORD =
            SchemaVocabulary.compileWords("issued?|placed|occurred|posted|booked|transaction|event");
    private static final Pattern CREATION_WORD = SchemaVocabulary.compileWords("created?|creation|inserted");
    private static final Pattern START_WORD =
            SchemaVocabulary.compileWords("opened|start|started|signup|signed up|registered|joined|hired?");
    private static final int SHARED_PREFIX_LENGTH = 4;

    private TimeColumnSelector() {}

    /// The time of a row.
    ///
    /// @param sql the column, converted to a date if it is stored as text or a number
    /// @param start whether the column marks the creation or the start of the row's subject
    record RowTime(String column, String sql, boolean start) {}

    /// Returns empty if no column, or more than one, fits best.
    static Optional<RowTime> selectTime(Table table, List<TableFact> facts) {
        List<RowTime> times = SchemaVocabulary.listReadableColumns(table).stream()
                .filter(column -> !SchemaVocabulary.hasWord(column.name(), OTHER_TIME_WORD))
                .flatMap(column -> convertToTime(column, facts).stream())
                .toList();
        String noun = SchemaVocabulary.formatRowNoun(table.name()).replaceFirst(".* ", "");
        String nounPrefix = noun.substring(0, Math.min(noun.length(), SHARED_PREFIX_LENGTH));
        Pattern ownDate =
                Pattern.compile("(" + Pattern.quote(nounPrefix) + "\\w* )?(date|day|time|timestamp|ts|at|on|year)");
        return Stream.<Predicate<String>>of(
                        ownDate.asMatchPredicate(),
                        OCCURRENCE_WORD.asPredicate(),
                        START_WORD.asPredicate(),
                        CREATION_WORD.asPredicate(),
                        _ -> true)
                .map(rule -> times.stream()
                        .filter(time -> rule.test(SchemaVocabulary.formatWords(time.column())))
                        .toList())
                .filter(matches -> !matches.isEmpty())
                .findFirst()
                .filter(matches -> matches.size() == 1)
                .map(List::getFirst);
    }

    /// Returns empty if `column` holds no dates.
    static Optional<RowTime> convertToTime(Column column, List<TableFact> facts) {
        String sql = SqlQuoter.quoteIdentifier(column.name());
        boolean isYear =
                column.type().family() == TypeFamily.INTEGER && column.name().equalsIgnoreCase("year");
        Optional<String> timeSql = column.type().family().isDateOrTimestamp() || isYear
                ? Optional.of(sql)
                : facts.stream()
                        .flatMap(fact -> fact instanceof EncodedColumn(String name, ValueEncoding encoding)
                                        && name.equals(column.name())
                                        && encoding.isDate()
                                ? Stream.of(encoding.formatDecodingSql(sql))
                                : Stream.empty())
                        .findFirst();
        return timeSql.map(text -> new RowTime(column.name(), text, isStartName(column.name())));
    }

    static boolean isStartName(String column) {
        return SchemaVocabulary.hasWord(column, CREATION_WORD) || SchemaVocabulary.hasWord(column, START_WORD);
    }
}
