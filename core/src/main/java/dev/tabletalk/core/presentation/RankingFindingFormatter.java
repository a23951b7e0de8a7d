package dev.tabletalk.core.presentation;

import dev.tabletalk.core.presentation.ResultShape.LabeledResultRow;
import dev.tabletalk.core.presentation.ResultShape.RankingResultShape;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.NumberFormatter;
import dev.tabletalk.core.text.TextFormatter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Set;

/// Formats the finding for a ranking, such as "China is highest at 11,903 Mt, 2.4 times the United States."
final class RankingFindingFormatter {
    /// Below this ratio, the finding states the second row's value instead of a multiple.
    private static final BigDecimal MIN_REPORTED_RATIO = new BigDecimal("1.5");

    private static final int MAX_TIED_NAMES = 3;
    private static final Set<String> NAMES_WITH_ARTICLE = Set.of(
            "United States", "United Kingdom", "United Arab Emirates", "Netherlands", "Philippines", "European Union");

    private final RankingResultShape ranking;
    private final MeasureField measure;
    private final List<LabeledResultRow> rankedRows;
    private final LabeledResultRow topRow;

    RankingFindingFormatter(RankingResultShape ranking) {
        this.ranking = ranking;
        this.measure = ranking.getPrimaryMeasure();
        this.rankedRows = ranking.getRankedRows();
        this.topRow = rankedRows.getFirst();
    }

    String formatFinding() {
        List<LabeledResultRow> tiedRows = rankedRows.stream()
                .filter(labeledResultRow ->
                        measure.getRowComparator().compare(labeledResultRow.row(), topRow.row()) == 0)
                .toList();
        String claim = tiedRows.size() > 1 ? formatTie(tiedRows) : formatTopRow();
        if (!ranking.hasExtreme()) {
            return FindingFormatter.terminateSentence(
                    "Of the " + TextFormatter.formatCount(ranking.rows().size(), "row") + " shown, " + claim);
        }
        // Capitalize only a generated first word. A stored name keeps its case.
        return FindingFormatter.terminateSentence(
                claim.startsWith("the ") || claim.startsWith("all ")
                        ? TextFormatter.capitalizeFirstLetter(claim)
                        : claim);
    }

    private String formatTie(List<LabeledResultRow> tiedRows) {
        String value = measure.formatRoundedValue(topRow.row());
        if (tiedRows.size() == ranking.rows().size() && ranking.complete() && tiedRows.size() > 2) {
            return "all " + TextFormatter.formatCount(tiedRows.size()) + " have the same "
                    + TextFormatter.toMidSentenceCase(measure.label()) + ", " + value;
        }
        List<String> names =
                tiedRows.stream().map(RankingFindingFormatter::formatRowName).toList();
        boolean tieMayBeTruncated = !ranking.complete() && ranking.hasExtreme() && tiedRows.size() == rankedRows.size();
        String tiedNames = tieMayBeTruncated && names.size() > MAX_TIED_NAMES
                ? String.join(", ", names.subList(0, 2)) + " and at least "
                        + TextFormatter.formatCount(names.size() - 2) + " more"
                : TextFormatter.formatList(names, MAX_TIED_NAMES);
        return tiedNames + " tie for "
                + (isMeasureIdentifiedByUnit() ? getDirectionWord() : measure.formatSuperlative(ranking.lowestFirst()))
                + " at " + value;
    }

    private String formatTopRow() {
        String subject = formatRowName(topRow)
                + (isMeasureIdentifiedByUnit()
                        ? " is " + getDirectionWord()
                        : " has " + measure.formatSuperlative(ranking.lowestFirst()))
                + " at ";
        if (rankedRows.size() == 1) {
            return subject + measure.formatInlineValue(topRow.row());
        }
        LabeledResultRow secondRow = rankedRows.get(1);
        String topRowClause = subject + measure.formatValueForComparison(topRow.row(), secondRow.row());
        boolean secondIsTied = rankedRows.size() > 2
                && measure.getRowComparator()
                                .compare(secondRow.row(), rankedRows.get(2).row())
                        == 0;
        if (!ranking.lowestFirst() && measure.hasMeaningfulRatio(topRow.row(), secondRow.row())) {
            BigDecimal ratio =
                    measure.getValue(topRow.row()).divide(measure.getValue(secondRow.row()), MathContext.DECIMAL64);
            if (ratio.compareTo(MIN_REPORTED_RATIO) >= 0) {
                return topRowClause + ", " + formatRatio(ratio) + " "
                        + (secondIsTied ? "the next highest" : formatRowName(secondRow));
            }
        }
        String secondValue = measure.formatValueForComparison(secondRow.row(), topRow.row());
        return topRowClause
                + (secondIsTied
                        ? "; the next " + getDirectionWord() + " is " + secondValue
                        : ", followed by " + formatRowName(secondRow) + " at " + secondValue);
    }

    static String formatRatio(BigDecimal ratio) {
        int decimals = ratio.compareTo(BigDecimal.TEN) < 0 ? 1 : 0;
        String ratioText = new NumberFormatter(DisplayLanguage.ENGLISH)
                .formatRoundedValue(ratio.setScale(decimals, RoundingMode.HALF_UP));
        return ratioText.equals("2") ? "twice" : ratioText + " times";
    }

    private boolean isMeasureIdentifiedByUnit() {
        return measure.getUnit().isKnown()
                && (ranking.measures().size() == 1 || measure.getUnit().isNamedInLabel(measure.label()));
    }

    private String getDirectionWord() {
        return ranking.lowestFirst() ? "lowest" : "highest";
    }

    private static String formatRowName(LabeledResultRow labeledResultRow) {
        return formatInlineName(labeledResultRow.name());
    }

    /// Formats `name` for a sentence. It adds "the" to countries that need it, and quotes a lower-case value such
    /// as "open", which would otherwise read as part of the sentence.
    static String formatInlineName(String name) {
        if (NAMES_WITH_ARTICLE.contains(name)) {
            return "the " + name;
        }
        boolean hasGeneratedArticle = name.startsWith("the ");
        return !hasGeneratedArticle && Character.isLowerCase(name.charAt(0)) ? "“" + name + "”" : name;
    }
}
