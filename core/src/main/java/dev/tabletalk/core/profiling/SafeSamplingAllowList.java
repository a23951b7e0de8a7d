package dev.tabletalk.core.profiling;

import static dev.tabletalk.core.profiling.IdentifierNormalizer.buildAlternationRegex;

import dev.tabletalk.core.schema.AttributeKeyLocation.SiblingColumnKeyLocation;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.JsonKeyProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.UnknownValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.ValueRangeProfile;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import java.util.List;
import java.util.regex.Pattern;

/// The allow rule of the `safe` sampling level for one table: sampled values may reach a model provider
/// only if the column's name or the values themselves are known to be harmless.
final class SafeSamplingAllowList {
    private static final Pattern BUSINESS_MEASURE =
            Pattern.compile("(?:^|_)" + buildAlternationRegex("""
            amount amt total subtotal price cost fee revenue sale profit margin discount tax refund spend spent
            budget mrr arr gmv freight quantity qty unit count stock seat click view impression session visit
            hour minute second day duration rate ratio share pct percent percentage rating star priority level
            """) + "s?(?:_|$)");
    private static final Pattern CALENDAR_NUMBER = Pattern.compile(
            "(?:^|_)" + buildAlternationRegex("year yr quarter month week period fy date_key date") + "$");
    private static final Pattern EVENT_DATE = Pattern.compile(buildAlternationRegex("""
            creat updat modif insert load sign_up signed regist join hire start end since last first order
            (?:^|_)at$ ^(?:date|day|month|week|period|ts|timestamp)$
            """));

    /// The categories that describe an organization or a workflow, whomever the row is about.
    private static final Pattern STRUCTURAL_CATEGORY =
            Pattern.compile("(?:^|_)" + buildAlternationRegex("""
            status state stage priority channel currency country region city department dept division team role
            title position level grade office location site branch shift (?:employment|contract)_type
            """) + "(?:_?(?:name|code))?$");

    /// The categories whose values, in a table about individuals, may be any fact about them.
    private static final Pattern OPEN_ENDED_CATEGORY = Pattern.compile("(?:^|_)"
            + buildAlternationRegex("reason condition result outcome disposition subject topic tag label risk")
            + "(?:_?(?:name|code))?$");

    /// Also matches a name without separators, such as `sbcustcountry`.
    private static final Pattern CATEGORY_SUFFIX = Pattern.compile(buildAlternationRegex(
                    "status state country region currency category segment channel source symbol (?<!blood|geno)type")
            + "$");

    private static final Pattern TRACKING_NAME =
            Pattern.compile("^utm_|(?:^|_)(?:id|page|path|url|referrer|at|timestamp|version)$");

    /// Matches user names such as `l.brandt`.
    private static final Pattern USER_NAME = Pattern.compile("^\\p{L}\\.\\p{L}{3,}\\d*$");

    private final Table table;
    private final TableEntityKind subject;

    SafeSamplingAllowList(Table table, TableEntityKind subject) {
        this.table = table;
        this.subject = subject;
    }

    /// Returns whether `snakeName` is that of a category, a measure or a tracking field.
    static boolean isAnalyticalName(String snakeName) {
        return !CommonCategoryLabels.containsPrivateTopicTerm(snakeName)
                && (CommonCategoryLabels.isCategoryColumnName(snakeName)
                        || STRUCTURAL_CATEGORY.matcher(snakeName).find()
                        || BUSINESS_MEASURE.matcher(snakeName).find()
                        || TRACKING_NAME.matcher(snakeName).find());
    }

    boolean allowsSendingValues(Column column, ColumnValueProfile values) {
        return switch (values) {
            case UnknownValueProfile _ -> true;
            case JsonKeyProfile(List<String> keys) ->
                !isPrivateColumn(column) && keys.stream().noneMatch(USER_NAME.asPredicate());
            case ValueRangeProfile _ -> !isPrivateColumn(column) && isHarmlessRange(column);
            case CategoricalValueProfile(List<String> labels) ->
                !isPrivateColumn(column) && areHarmlessCategories(column, labels);
        };
    }

    /// Returns whether `column` is known to be private, so that a view cannot make it harmless by renaming it.
    boolean isPrivateColumn(Column column) {
        String name = PersonalNameDetector.qualifyColumnName(table, column);
        return CommonCategoryLabels.containsPrivateTopicTerm(name)
                || (subject.isConfidential()
                        && column.type().family().isNumber()
                        && !CALENDAR_NUMBER.matcher(name).find());
    }

    private boolean isHarmlessRange(Column column) {
        String name = IdentifierNormalizer.toSnakeCase(column.name());
        if (column.type().family().isDateOrTimestamp()) {
            return !subject.isIndividual() || EVENT_DATE.matcher(name).find();
        }
        return CALENDAR_NUMBER.matcher(name).find()
                || BUSINESS_MEASURE.matcher(name).find()
                || CommonCategoryLabels.isCategoryColumnName(name);
    }

    private boolean areHarmlessCategories(Column column, List<String> labels) {
        // The labels of an enum are part of the schema, and no query on the column works without them.
        if (column.type().family() == TypeFamily.ENUM || labels.stream().allMatch(CommonCategoryLabels::isKnownLabel)) {
            return true;
        }
        return (hasHarmlessCategoryName(column) || holdsKeysOfMaskedColumn(column))
                && labels.stream()
                        .noneMatch(
                                label -> USER_NAME.matcher(label).find() || CommonCategoryLabels.isPrivateLabel(label));
    }

    /// The keys of a key-value table are names, as those of columns are.
    private boolean holdsKeysOfMaskedColumn(Column column) {
        return table.columns().stream()
                .flatMap(valueColumn -> valueColumn.masking().keyMasks().stream())
                .anyMatch(mask -> !mask.hiddenKeys().isEmpty()
                        && mask.location().equals(new SiblingColumnKeyLocation(column.name())));
    }

    private boolean hasHarmlessCategoryName(Column column) {
        String name = PersonalNameDetector.qualifyColumnName(table, column);
        return switch (subject) {
            case PRIVATE_RECORD -> STRUCTURAL_CATEGORY.matcher(name).find();
            case STAFF ->
                CommonCategoryLabels.isCategoryColumnName(name)
                        && !OPEN_ENDED_CATEGORY.matcher(name).find();
            case PERSON, PREMISES, AGGREGATE, OTHER ->
                CommonCategoryLabels.isCategoryColumnName(name)
                        || CATEGORY_SUFFIX.matcher(name).find();
        };
    }
}
