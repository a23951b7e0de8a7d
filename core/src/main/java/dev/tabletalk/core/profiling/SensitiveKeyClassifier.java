package dev.tabletalk.core.profiling;

import dev.tabletalk.core.profiling.KeyValueColumn.KeyValueMatchStrength;
import dev.tabletalk.core.profiling.SampledKey.SampledValueKind;
import dev.tabletalk.core.schema.AttributeKeyLocation.JsonDocumentKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.SiblingColumnKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyMask;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Classifies the sampled keys of one table's columns by the rules for column names.
final class SensitiveKeyClassifier {
    private static final ColumnType SMALL_NUMBER_TYPE = new ColumnType("integer", TypeFamily.INTEGER);
    private static final ColumnType NUMBER_TYPE = new ColumnType("numeric", TypeFamily.DECIMAL);
    private static final ColumnType TEXT_TYPE = new ColumnType("text", TypeFamily.TEXT);

    /// Matches keys that are written as a program would, which a category or a description is not.
    private static final Pattern TECHNICAL_KEY = Pattern.compile("\\w+[_.]\\w[\\w.]*|[a-z]+[A-Z]\\w+|(?i:ssn|dob)");

    /// The keys that hold the value beside a [SampledValueKind#FIELD_NAME].
    private static final Pattern VALUE_KEY = Pattern.compile(
            "(?i)(?:(?:old|new|from|to|before|after|previous)_?)?(?:val|values?|string)?|answer|content");

    private static final Pattern CREDENTIAL_KEY =
            Pattern.compile("(?i)(?:pass(?:wor)?d|secret|token|(?:api|access|private|secret).?key)$");

    /// Matches keys that are ambiguous elsewhere, but name a credential in a column that stores others.
    private static final Pattern POSSIBLE_CREDENTIAL_KEY =
            Pattern.compile("(?:^|_)(?:key|pass|auth|sk|salt|seed|licen[cs]e)s?$");

    private static final Pattern CHANNEL_NAME = Pattern.compile("(?i)e?-?mail|(?:tele)?phone|mobile|whatsapp|fax");

    /// The only keys of an address document that are shown.
    private static final Pattern LOCALITY_KEY =
            Pattern.compile("(?i)(?:city|town|state|province|region|county|country|zip|post(?:al)?)_?(?:code|name)?");

    private static final Pattern SETTING_VALUE_COLUMN = Pattern.compile("(?:^|_)val(?:ue)?$");

    /// Matches the JSON columns that conventionally hold labels for analysis.
    private static final Pattern LABEL_DOCUMENT_COLUMN = Pattern.compile("(?:^|_)(?:properties|metadata)$");

    private static final Pattern CONTACT_KEY =
            Pattern.compile("(?:^|_)(?:e_?mail(?:_address)?|(?:tele)?phone(?:_number)?|mobile)$");

    private final boolean hasAggregateRows;
    private final boolean hasPersonalRows;
    private final boolean hasSettings;
    private final Set<String> auditedHiddenNames;

    /// @param hiddenColumnNames the names that only hidden columns have, whose values an audit table may copy
    SensitiveKeyClassifier(Table table, TableEntityKind subject, Set<String> hiddenColumnNames) {
        hasAggregateRows = subject == TableEntityKind.AGGREGATE;
        hasPersonalRows = TableEntityKind.describesIndividuals(table) || KeyValueColumnFinder.isAuditTable(table);
        hasSettings = KeyValueColumnFinder.isSettingsTable(table);
        auditedHiddenNames = KeyValueColumnFinder.isAuditTable(table) ? hiddenColumnNames : Set.of();
    }

    /// Returns whether `column` is the value of a key-value table, and one of `keys` names a
    /// credential.
    private static boolean storesCredentials(KeyValueColumn column, Collection<String> keys) {
        return column.location() instanceof SiblingColumnKeyLocation
                && KeyValueColumnFinder.hasValueName(column.name())
                && keys.stream().anyMatch(CREDENTIAL_KEY.asPredicate());
    }

    /// Returns whether masking `hiddenKeys` is insufficient for `column`. A credential or an identity number
    /// is usually stored beside others whose keys no rule recognizes, such as `refresh` or `SENDGRID`.
    static boolean requiresHiding(
            KeyValueColumn column, TableEntityKind subject, List<SampledKey> keys, Set<String> hiddenKeys) {
        String columnName = IdentifierNormalizer.toSnakeCase(column.name());
        if (column.location() instanceof JsonDocumentKeyLocation) {
            boolean hasOnlyContactKeys = !subject.isConfidential()
                    && LABEL_DOCUMENT_COLUMN.matcher(columnName).find()
                    && hiddenKeys.stream().allMatch(SensitiveKeyClassifier::isContactKey);
            return !hiddenKeys.isEmpty() && !hasOnlyContactKeys && !BusinessColumnClassifier.isAddressName(columnName);
        }
        return SETTING_VALUE_COLUMN.matcher(columnName).find()
                && (storesCredentials(column, hiddenKeys)
                        || storesCredentials(
                                column, keys.stream().map(SampledKey::name).toList()));
    }

    /// Returns the keys that occur only beside a contact detail and are not named like a category, a
    /// measure or an id. Such a key probably describes the same person.
    static List<String> findKeysBesideContact(List<SampledKey> keys) {
        return keys.stream()
                .filter(key -> key.besideContact() && key.valueKind() != SampledValueKind.FLAG)
                .map(SampledKey::name)
                .filter(name -> !SafeSamplingAllowList.isAnalyticalName(IdentifierNormalizer.toSnakeCase(name)))
                .toList();
    }

    private static boolean isContactKey(String key) {
        return CONTACT_KEY.matcher(IdentifierNormalizer.toSnakeCase(key)).find();
    }

    Set<String> findSensitiveKeys(KeyValueColumn column, List<SampledKey> keys) {
        boolean hasCredentials = (hasSettings
                        && column.location() instanceof SiblingColumnKeyLocation
                        && KeyValueColumnFinder.hasValueName(column.name()))
                || storesCredentials(column, keys.stream().map(SampledKey::name).toList());
        boolean hasSensitiveFieldName = keys.stream()
                .anyMatch(key -> key.valueKind() == SampledValueKind.FIELD_NAME && isSensitiveKey(column, key));
        boolean isAddress = column.location() instanceof JsonDocumentKeyLocation
                && BusinessColumnClassifier.isAddressName(column.name());
        Set<String> sensitiveKeys = keys.stream()
                .filter(key -> key.valueKind() != SampledValueKind.FIELD_NAME)
                .filter(key -> !isChannelCategory(column, key))
                .filter(key -> isSensitiveKey(column, key)
                        || (hasCredentials && mayBeCredential(key))
                        || (isAddress && !LOCALITY_KEY.matcher(key.name()).matches())
                        || (hasSensitiveFieldName
                                && VALUE_KEY.matcher(key.name()).matches()))
                .map(SampledKey::name)
                .collect(Collectors.toSet());
        boolean confirmed = column.evidence() != KeyValueMatchStrength.WEAK
                || sensitiveKeys.stream()
                        .anyMatch(key -> AttributeKeyMask.hasSensitiveSuffix(key)
                                && TECHNICAL_KEY.matcher(key).matches());
        return confirmed ? sensitiveKeys : Set.of();
    }

    /// Returns whether `key` names the channel of a message, as in `notifications(type, content)`.
    private static boolean isChannelCategory(KeyValueColumn column, SampledKey key) {
        return column.location() instanceof SiblingColumnKeyLocation
                && !KeyValueColumnFinder.hasValueName(column.name())
                && CHANNEL_NAME.matcher(key.name()).matches();
    }

    private static boolean mayBeCredential(SampledKey key) {
        return key.valueKind() == SampledValueKind.OPAQUE_TEXT
                || (key.valueKind() != SampledValueKind.FLAG
                        && (CREDENTIAL_KEY.matcher(key.name()).find()
                                || POSSIBLE_CREDENTIAL_KEY
                                        .matcher(IdentifierNormalizer.toSnakeCase(key.name()))
                                        .find()));
    }

    private boolean isSensitiveKey(KeyValueColumn column, SampledKey key) {
        // A number in a row of a metrics table is a total, but a document beside it may describe anybody.
        boolean isTotal = hasAggregateRows && column.location() instanceof SiblingColumnKeyLocation;
        String name = key.name();
        return auditedHiddenNames.contains(name)
                || (hasPersonalRows && SpecialCategoryClassifier.isSensitiveName(name))
                || switch (key.valueKind()) {
                    case FLAG -> false;
                    case SMALL_NUMBER -> !isTotal && SensitivityClassifier.isSensitive(name, SMALL_NUMBER_TYPE);
                    case NUMBER ->
                        !isTotal
                                && (SensitivityClassifier.isSensitive(name, NUMBER_TYPE)
                                        || AttributeKeyMask.hasSensitiveSuffix(name));
                    case TEXT, OPAQUE_TEXT, FIELD_NAME -> SensitivityClassifier.isSensitive(name, TEXT_TYPE);
                    case FORMATTED_NUMBER ->
                        !MaskingExemptionResolver.isBusinessIdentifierName(name)
                                || SensitivityClassifier.isSensitive(name, TEXT_TYPE);
                    case SECRET -> true;
                };
    }
}
