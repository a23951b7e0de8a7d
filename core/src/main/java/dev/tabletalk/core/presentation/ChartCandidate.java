package dev.tabletalk.core.presentation;

import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;

/// A plot that suits a result, before its title and alt text are added.
///
/// @param axis the measures that are plotted
/// @param dimensionLabels the labels of the dimensions that the measures are broken down by
/// @param notes sentences about data that the plot omits or marks
record ChartCandidate(PlotData plot, MeasureAxis axis, List<String> dimensionLabels, List<String> notes) {
    /// The number of colors in the color-blind-safe palette.
    static final int MAX_SERIES = 6;

    /// Formats the note for a plot that shows a subset, such as "Showing the 20 highest of 195."
    static String formatSubsetNote(int shownCount, String superlative, int totalCount, DisplayLanguage language) {
        return language.isEnglish()
                ? "Showing the " + shownCount + " " + superlative + " of " + TextFormatter.formatCount(totalCount) + "."
                : shownCount + " / " + totalCount;
    }
}
