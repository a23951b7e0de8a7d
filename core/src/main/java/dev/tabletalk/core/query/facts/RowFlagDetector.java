package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.query.facts.FlagCondition.BooleanFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.NullFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.PatternFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.ValueFlagCondition;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds the columns that mark a row as deleted, test data, cancelled, inactive, superseded or a total.
final class RowFlagDetector {
    /// Words around the stem of a flag's name, as in `is_test_account` and `deleted_at_utc`.
    private static final Pattern NAME_AFFIX = ColumnTraits.compileWords(
            "is|was|by|id|from|reports?|reporting|flag|flg|fl|ind|indicator|yn|at|on|date|dt|ts|time|timestamp|datetime|dttm|dtm|utc|marked|logical|reason|row|rec|record|version|soft"
                    + "|fivetran|sdc|cdc|ab|account|acct|user|customer|order|txn|transaction|data|mode");

    private static final Pattern STATUS_NAME =
            Pattern.compile("(.* )?(status|state|stat|sts|outcome|env|environment|mode)( (code|cd|name))?");
    private static final Pattern ENVIRONMENT_WORD = ColumnTraits.compileWords("env|environment");

    /// The stems of flags that are set on the rows to keep.
    private static final Map<RowFlagKind, String> INVERTED_STEMS = Map.of(
            RowFlagKind.TEST, "live|livemode|real|prod|production",
            RowFlagKind.EXCLUDED, "valid",
            RowFlagKind.INACTIVE, "active|actv|enabled",
            RowFlagKind.SUPERSEDED, "current|curr|cur|latest");

    private static final List<RowFlagKind> STATUS_KINDS =
            List.of(RowFlagKind.DELETED, RowFlagKind.TEST, RowFlagKind.CANCELLED);

    /// The kinds for which a date, such as `test_date`, is no flag.
    private static final Set<RowFlagKind> TIMELESS_KINDS =
            Set.of(RowFlagKind.TEST, RowFlagKind.EXCLUDED, RowFlagKind.SUBTOTAL);

    private static final Pattern EVENT_ATTRIBUTE_NAME = Pattern.compile(".* (at|by|by id|reason)");
    private static final Pattern CATEGORY_WORD =
            ColumnTraits.compileWords("type|kind|class|source|channel|role|plan|tier|segment");

    /// A code and its meaning in a comment, as in "X = cancelled" and "false for test charges".
    private static final Pattern CODE_DEFINITION =
            Pattern.compile("(?i)(?<![\\w-])'?(-?\\w+)'? *(?:=|:|\\b(?:means|marks|for|if|when)\\b) *([^,;.=:]+?)"
                    + "(?= *(?:[,;.()]|$|\\S+ *[=:]))");

    private static final Pattern BARE_CODE = Pattern.compile("(^|[,;:(] *)('?[\\dA-Z]{1,2}'?)(?: *- *| +)(?=\\p{L})");
    private static final Pattern NEGATION = ColumnTraits.compileWords("not|non|never|unless|excluding");
    private static final Pattern EXCLUSION_ADVICE = ColumnTraits.compileWords("exclude[ds]?|ignored?|leave out");
    private static final Pattern TOTAL_ROW_WORD = ColumnTraits.compileWords("subtotals?|grand total|rollup|total row");
    private static final String TRUE_REGEX = "^(y|yes|t|true|1|x)$";
    private static final String FALSE_REGEX = "^(n|no|f|false|0)$";

    private final Table table;
    private final RowSample sample;

    RowFlagDetector(Table table, RowSample sample) {
        this.table = table;
        this.sample = sample;
    }

    List<RowFlag> detectFlags() {
        // Every row of a table such as `cancellations` is of that kind, so its columns mark nothing.
        List<RowFlag> flags = Stream.of(RowFlagKind.values())
                .filter(kind -> !kind.isMentionedIn(
                                IdentifierSplitter.separateWords(table.name().name()))
                        || kind == RowFlagKind.SUBTOTAL
                        || kind == RowFlagKind.SUPERSEDED)
                .flatMap(kind -> table.getVisibleColumns().stream()
                        .flatMap(column -> Stream.of(detectFlagByName(kind, column), detectFlagByComment(kind, column))
                                .flatMap(Optional::stream)
                                .min(Comparator.comparing(flag -> !flag.certain()))
                                .or(() -> detectStatusFlag(kind, column))
                                .stream()))
                .toList();
        // A comment such as "soft delete" says more than a name such as `archived_on`.
        return flags.stream()
                .filter(flag -> flag.kind() != RowFlagKind.INACTIVE
                        || flags.stream()
                                .noneMatch(other -> other.kind() == RowFlagKind.DELETED
                                        && other.column().equals(flag.column())))
                .toList();
    }

    private Optional<RowFlag> detectFlagByName(RowFlagKind kind, Column column) {
        String stem = extractNameStem(column);
        boolean inverted = stem.matches("(is)?(" + INVERTED_STEMS.getOrDefault(kind, "(?!)") + ")");
        if (!inverted && !stem.matches("(is)?(" + kind.getWordRegex() + ")")) {
            // A qualified flag, such as `is_staff_demo` or `email_deleted`, may or may not apply to the whole row.
            return column.type().family() == TypeFamily.BOOLEAN
                            && STATUS_KINDS.contains(kind)
                            && stem.matches("(?!has |can |not? )\\w+ (" + kind.getWordRegex() + ")")
                    ? Optional.of(createFlag(kind, column, new BooleanFlagCondition(true), false))
                    : Optional.empty();
        }
        if (column.type().family().isDateOrTimestamp() || ColumnTraits.matchesName(column, EVENT_ATTRIBUTE_NAME)) {
            return !inverted && column.nullable() && !TIMELESS_KINDS.contains(kind)
                    ? Optional.of(createFlag(kind, column, new NullFlagCondition(false), true))
                    : Optional.empty();
        }
        boolean ambiguousStem =
                stem.matches("(is)?(internal|demo|live|training|practice|(in)?valid|duplicate|spam|bot)");
        return createTwoValuedCondition(column, !inverted)
                .map(condition -> createFlag(
                        kind,
                        column,
                        condition,
                        !ambiguousStem
                                || EXCLUSION_ADVICE
                                        .matcher(column.comment().orElse(""))
                                        .find()));
    }

    private Optional<RowFlag> detectFlagByComment(RowFlagKind kind, Column column) {
        String comment = normalizeComment(column.comment().orElse("")) + extractCodeDefinitions(column);
        // Advice to exclude rows is the last resort, for a comment that does not say why.
        boolean applies = kind == RowFlagKind.EXCLUDED
                ? STATUS_KINDS.stream().noneMatch(other -> other.isMentionedIn(comment))
                : STATUS_KINDS.contains(kind)
                        || (kind == RowFlagKind.SUBTOTAL
                                && TOTAL_ROW_WORD.matcher(comment).find());
        if (!applies || !kind.isMentionedIn(comment)) {
            return Optional.empty();
        }
        if (column.type().family().isDateOrTimestamp()) {
            return column.nullable() && !TIMELESS_KINDS.contains(kind) && comment.matches("(?is)(set|when|null|soft).*")
                    ? Optional.of(createFlag(kind, column, new NullFlagCondition(false), true))
                    : Optional.empty();
        }
        List<String> codes = CODE_DEFINITION
                .matcher(comment)
                .results()
                .filter(definition -> kind.isMentionedIn(definition.group(2))
                        && !NEGATION.matcher(definition.group(2)).find())
                .map(definition -> definition.group(1))
                .filter(code -> isStorableCode(column, code))
                .toList();
        if (column.type().family() == TypeFamily.BOOLEAN) {
            boolean flaggedValue = codes.stream().noneMatch(code -> code.matches("(?i)" + FALSE_REGEX));
            boolean certain =
                    !codes.isEmpty() || EXCLUSION_ADVICE.matcher(comment).find();
            return Optional.of(createFlag(kind, column, new BooleanFlagCondition(flaggedValue), certain))
                    .filter(_ -> certain || !NEGATION.matcher(comment).find());
        }
        return codes.isEmpty()
                ? Optional.empty()
                : Optional.of(createFlag(kind, column, new ValueFlagCondition(codes, true), true));
    }

    /// Rewrites "1 done, 2 cancelled" as "1 = done, 2 = cancelled", "x (demo)" as "x = demo",
    /// and "not real" as "test".
    private static String normalizeComment(String comment) {
        String text = comment.replaceAll("(?i)\\bnot (an? )?(real|genuine)\\b", "test")
                .replaceAll("(?<=[,:] |, or )(\\w+) \\(([^()]*)\\)", "$1 = $2;");
        return BARE_CODE.matcher(text).results().count() > 1
                ? BARE_CODE.matcher(text).replaceAll("$1$2 = ")
                : text;
    }

    /// Returns the sentences of the table's comment such as "Rows with st = 'V' are void", as "; V =
    /// are void".
    private String extractCodeDefinitions(Column column) {
        return Pattern.compile("\\b" + Pattern.quote(column.name()) + " *(?:=| is ) *'?(\\w+)'? ([^.;,]+)")
                .matcher(table.comment().orElse(""))
                .results()
                .map(match -> "; " + match.group(1) + " = " + match.group(2))
                .collect(Collectors.joining());
    }

    private Optional<RowFlag> detectStatusFlag(RowFlagKind kind, Column column) {
        if (!STATUS_KINDS.contains(kind) || !ColumnTraits.isText(column)) {
            return Optional.empty();
        }
        boolean isStatus = ColumnTraits.matchesName(column, STATUS_NAME)
                || ColumnTraits.formatWords(table.name().name()).matches("(.* )?status(es)?( codes?| lookup)?");
        if (kind == RowFlagKind.TEST && !isStatus && !ColumnTraits.hasNameWord(column, CATEGORY_WORD)) {
            return Optional.empty();
        }
        // "DEL" may as well be "delivered", and "Internal medicine" is no test data.
        String regex = switch (kind) {
            case CANCELLED -> isStatus ? "(^|[ _-])(%s)([ _-]|$)" : "^(%s)$";
            case TEST -> "^(%1$s)([ _-](%1$s|account|user|data))?$";
            default -> "^(?!del$)(%s)$";
        };
        var condition = new PatternFlagCondition(regex.formatted(kind.getWordRegex()));
        List<String> profiledValues = ColumnTraits.listProfiledValues(column);
        // Almost every table has a status, so the rarer kinds need a stored value as evidence.
        boolean proposed = profiledValues.stream().anyMatch(condition::matchesValue)
                || (isStatus && kind == RowFlagKind.CANCELLED)
                || ((isStatus || kind == RowFlagKind.TEST)
                        && profiledValues.isEmpty()
                        && sample.listValues(column).stream()
                                .flatMap(Optional::stream)
                                .anyMatch(condition::matchesValue));
        boolean certain = kind == RowFlagKind.TEST ? ColumnTraits.hasNameWord(column, ENVIRONMENT_WORD) : isStatus;
        return proposed && !column.name().matches("(?i).*(reason|action|event|operation).*")
                ? Optional.of(createFlag(kind, column, condition, certain))
                : Optional.empty();
    }

    /// Returns the condition that `column` is `flaggedValue`, if it is a boolean, 0/1 or Y/N column.
    private Optional<FlagCondition> createTwoValuedCondition(Column column, boolean flaggedValue) {
        if (column.type().family() == TypeFamily.BOOLEAN) {
            return Optional.of(new BooleanFlagCondition(flaggedValue));
        }
        if (ColumnTraits.isText(column)) {
            return Optional.of(new PatternFlagCondition(flaggedValue ? TRUE_REGEX : FALSE_REGEX));
        }
        boolean isZeroOrOne = column.type().family().isNumber()
                && !sample.listValues(column).isEmpty()
                && sample.listValues(column).stream()
                        .flatMap(Optional::stream)
                        .allMatch(value -> value.matches("[01]"));
        return isZeroOrOne
                ? Optional.of(new ValueFlagCondition(List.of(flaggedValue ? "1" : "0"), true))
                : Optional.empty();
    }

    /// Returns whether `code`, a word of the comment, can be a value of `column`.
    private static boolean isStorableCode(Column column, String code) {
        return switch (column.type().family()) {
            case BOOLEAN -> code.matches("(?i)" + TRUE_REGEX + "|" + FALSE_REGEX);
            case INTEGER -> code.matches("-?\\d{1,4}");
            case TEXT ->
                code.matches("[A-Z\\d]{1,4}(?<!NULL)")
                        || ColumnTraits.listProfiledValues(column).contains(code);
            default -> ColumnTraits.listProfiledValues(column).contains(code);
        };
    }

    private String extractNameStem(Column column) {
        String entity = EnglishInflector.singularizeName(
                ColumnTraits.formatWords(table.name().name()));
        return IdentifierSplitter.splitIdentifier(column.name()).stream()
                .filter(word -> !NAME_AFFIX.matcher(word).matches() && !entity.endsWith(word))
                .collect(Collectors.joining(" "));
    }

    private static RowFlag createFlag(RowFlagKind kind, Column column, FlagCondition condition, boolean certain) {
        boolean hasTwoReadings = kind == RowFlagKind.CANCELLED || kind == RowFlagKind.INACTIVE;
        return new RowFlag(kind, column, condition, certain && !hasTwoReadings, List.of());
    }
}
