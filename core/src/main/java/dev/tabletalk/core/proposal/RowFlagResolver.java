package dev.tabletalk.core.proposal;

import dev.tabletalk.core.query.facts.FlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.ExpiredFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.PatternFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.ValueFlagCondition;
import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.query.facts.TableFact;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Turns the row flags of one table, which are hypotheses for checks, into conditions that a definition
/// can state.
record RowFlagResolver(Table table, ProposalProbeRunner probeRunner) {
    private static final String CANCELLATION_REGEX = "cancell?(?:ed|ation)?|canc|cncl|cxl|void(?:ed)?|annulled";
    private static final String FAILURE_REGEX = "declined|failed|rejected|abandoned|reversed";
    private static final Pattern PAYMENT_NOUN =
            SchemaVocabulary.compileNouns("order|invoice|payment|charge|refund|payout|sale|purchase|transaction");
    private static final Pattern INCOMPLETE_WORD =
            SchemaVocabulary.compileWords("partial|partially|partly|pending|request|requested|scheduled|not|non");
    private static final Pattern STATUS_NAME = Pattern.compile("(.* )?status");
    private static final String ENDED_REGEX = "^(churned|terminated|expired|ended|closed|trial|trialing)$";
    private static final Pattern END_DATE_NAME =
            Pattern.compile("(end|ends|ended|churn|churned|termination|terminated|left|closed) (at|on|date)");

    /// Returns `facts` with readable flags, and with certain `INACTIVE` flags for the rows that have
    /// ended.
    List<TableFact> resolveFlags(List<TableFact> facts) {
        return Stream.concat(facts.stream(), detectEndedFlags())
                .flatMap(fact -> fact instanceof RowFlag flag
                        ? listValues(flag).flatMap(this::narrowCancellation).stream()
                        : Stream.of(fact))
                .toList();
    }

    /// Finds the columns that say that a customer, an employee or a subscription is not a current one.
    private Stream<RowFlag> detectEndedFlags() {
        return SchemaVocabulary.listReadableColumns(table).stream()
                .filter(_ -> TableRole.hasEntityNoun(table))
                .flatMap(column -> detectEndedCondition(column).stream()
                        .map(condition -> new RowFlag(RowFlagKind.INACTIVE, column, condition, true, List.of())));
    }

    private static Optional<FlagCondition> detectEndedCondition(Column column) {
        String words = SchemaVocabulary.formatWords(column.name());
        TypeFamily family = column.type().family();
        if (family.isDateOrTimestamp() && END_DATE_NAME.matcher(words).matches()) {
            return Optional.of(new ExpiredFlagCondition());
        }
        return (family == TypeFamily.TEXT || family == TypeFamily.ENUM)
                        && STATUS_NAME.matcher(words).matches()
                ? Optional.of(new PatternFlagCondition(ENDED_REGEX))
                : Optional.empty();
    }

    /// Replaces a regular expression with the stored values that it matches, which a reviewer can read.
    /// Returns empty if it matches none.
    private Optional<RowFlag> listValues(RowFlag flag) {
        if (!(flag.condition() instanceof PatternFlagCondition pattern)) {
            return Optional.of(flag);
        }
        String column = flag.column().name();
        Optional<List<String>> values = probeRunner.listDistinctValues(
                table.name(), column, pattern.formatFlaggedSql(SqlQuoter.quoteIdentifier(column)));
        if (values.isEmpty()) {
            return Optional.of(flag);
        }
        return values.filter(matches -> !matches.isEmpty())
                .map(matches -> flag.withCondition(ValueFlagCondition.of(flag.column(), matches)));
    }

    /// Keeps only the rows that never took effect. A returned rental and a rejected application did,
    /// and a declined payment did not.
    private Optional<RowFlag> narrowCancellation(RowFlag flag) {
        if (flag.kind() != RowFlagKind.CANCELLED) {
            return Optional.of(flag);
        }
        String regex = PAYMENT_NOUN
                        .matcher(SchemaVocabulary.formatRowNoun(table.name()))
                        .matches()
                ? CANCELLATION_REGEX + "|" + FAILURE_REGEX
                : CANCELLATION_REGEX;
        // A code such as "X" has no word of its own: a comment says what it means.
        Predicate<String> meansCancelled = text -> !SchemaVocabulary.hasWord(text, INCOMPLETE_WORD)
                && (!flag.kind().isMentionedIn(SchemaVocabulary.formatWords(text))
                        || SchemaVocabulary.hasWord(text, SchemaVocabulary.compileWords(regex)));
        if (!meansCancelled.test(flag.column().name())) {
            return Optional.empty();
        }
        return switch (flag.condition()) {
            case ValueFlagCondition condition ->
                Optional.of(condition.values().stream().filter(meansCancelled).toList())
                        .filter(values -> !values.isEmpty())
                        .map(values -> flag.withCondition(ValueFlagCondition.of(flag.column(), values)));
            case PatternFlagCondition(String pattern) ->
                Optional.of(flag.withCondition(
                        new PatternFlagCondition(pattern.replace(flag.kind().getWordRegex(), regex))));
            default -> Optional.of(flag);
        };
    }
}
