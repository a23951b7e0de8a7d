package dev.tabletalk.core.schema;

import dev.tabletalk.core.schema.AttributeKeyLocation.PseudonymKeyLocation;
import java.util.List;
import java.util.Set;

/// Which parts of a visible column's values are masked.
///
/// @param exemptFormats the formats that are not masked in results, because an admin allowed the column
///     or because its values only resemble them, as a SKU can resemble a social security number
/// @param keyMasks the masks that the guard applies before any part of a query reads the column
public record ColumnMaskingRules(Set<SensitiveValueFormat> exemptFormats, List<AttributeKeyMask> keyMasks) {
    /// The text that replaces a masked value.
    public static final String MARKER = "[masked]";

    public static final ColumnMaskingRules DEFAULT = new ColumnMaskingRules(Set.of(), List.of());

    /// The rules of a sensitive join key, whose values the guard replaces with pseudonyms.
    public static final ColumnMaskingRules PSEUDONYMIZED = new ColumnMaskingRules(
            Set.of(), List.of(new AttributeKeyMask(new PseudonymKeyLocation(), List.of(), List.of(), true)));

    public boolean isPseudonymized() {
        return equals(PSEUDONYMIZED);
    }

    /// Returns whether the column is known to have sensitive keys.
    public boolean hasHiddenKeys() {
        return keyMasks.stream().anyMatch(AttributeKeyMask::hidesListedOrUnsampledKeys);
    }
}
