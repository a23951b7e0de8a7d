package dev.tabletalk.core.presentation;

import java.util.List;

/// The title and column labels that the model wrote before the query ran.
///
/// @param title the result's title, or empty if there is none
/// @param language the user's language, as an ISO 639-1 code
public record ResultLabels(String title, String language, List<ColumnLabel> columns) {
    public static final ResultLabels NONE = new ResultLabels("", "en", List.of());

    /// The label and unit of the result column `name`. The unit may be empty.
    public record ColumnLabel(String name, String label, String unit) {}
}
