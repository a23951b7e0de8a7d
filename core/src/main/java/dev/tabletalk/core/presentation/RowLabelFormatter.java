package dev.tabletalk.core.presentation;

import dev.tabletalk.core.text.TimeGrain;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Formats a display name for each row from the key fields that distinguish a result's rows.
record RowLabelFormatter(List<ResultField> keys, ResultPeriodCoverage coverage) {
    private static final int MAX_KEYS = 3;
    private static final Pattern NAME = Pattern.compile("(?i).*(name|title)");
    private static final Pattern FIRST_NAME = Pattern.compile("(?i).*(first|given) ?name");
    private static final Pattern LAST_NAME = Pattern.compile("(?i).*(last|family|sur) ?name");
    private static final Pattern CODE = Pattern.compile("(?i)(.* )?(id|code|rank|position)");

    /// Returns candidate formatters, from the most readable to the most specific. Unless rows have a name or title
    /// field, every descriptive field is included, because the best-selling make and model is not the best-selling
    /// make.
    ///
    /// @param periodFields the time fields that rows are grouped or keyed by, which every name includes
    static List<RowLabelFormatter> createCandidateFormatters(
            List<ResultField> dimensions, List<ResultField> periodFields, ResultPeriodCoverage coverage) {
        List<ResultField> textFields = dimensions.stream()
                .filter(field -> field instanceof CategoryField category && category.isText() && !isCodeField(field))
                .toList();
        List<ResultField> nameFields = textFields.stream()
                .filter(field -> NAME.matcher(field.label()).matches())
                .toList();
        List<ResultField> nameKeys =
                nameFields.size() > 1 && isFullName(nameFields.subList(0, 2)) ? nameFields.subList(0, 2) : nameFields;
        List<ResultField> descriptiveFields = Stream.concat(
                        textFields.stream(),
                        dimensions.stream().filter(field -> field instanceof CategoryField && !isCodeField(field)))
                .distinct()
                .toList();
        List<ResultField> codeFields = dimensions.stream()
                .filter(RowLabelFormatter::isCodeField)
                .limit(1)
                .toList();
        return Stream.of(
                        nameKeys,
                        descriptiveFields,
                        mergeDistinctFields(nameKeys, codeFields),
                        mergeDistinctFields(descriptiveFields, codeFields),
                        dimensions,
                        periodFields.isEmpty() ? codeFields : List.<ResultField>of())
                .filter(keys -> !keys.isEmpty())
                .map(keys -> mergeDistinctFields(keys, periodFields))
                .filter(keys -> keys.size() <= MAX_KEYS)
                .map(keys -> new RowLabelFormatter(keys, coverage))
                .toList();
    }

    private static List<ResultField> mergeDistinctFields(List<ResultField> first, List<ResultField> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    private static boolean isCodeField(ResultField field) {
        return CODE.matcher(field.label()).matches();
    }

    static boolean isFullName(List<ResultField> keys) {
        return keys.size() == 2
                && FIRST_NAME.matcher(keys.get(0).label()).matches()
                && LAST_NAME.matcher(keys.get(1).label()).matches();
    }

    boolean isFullName() {
        return isFullName(keys);
    }

    boolean hasUniqueKeys(List<Integer> rows) {
        return ResultField.isUniqueKey(keys, rows);
    }

    String formatRowName(int row) {
        return keys.stream()
                .map(key -> formatKeyValue(key, row))
                .collect(Collectors.joining(isFullName() ? " " : " / "));
    }

    private String formatKeyValue(ResultField key, int row) {
        if (key instanceof TimeField timeField
                && timeField.hasTime(row)
                && timeField.language().isEnglish()
                && timeField.grain().isLongerThan(TimeGrain.DAY)) {
            return timeField.formatInlineValue(row)
                    + (coverage.isCurrentPeriod(timeField.grain(), timeField.getTime(row)) ? " (so far)" : "");
        }
        return key instanceof CategoryField category ? category.formatRowName(row) : key.formatInlineValue(row);
    }
}
