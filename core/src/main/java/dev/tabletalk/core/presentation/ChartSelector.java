package dev.tabletalk.core.presentation;

import dev.tabletalk.core.presentation.PlotData.BarPlot;
import dev.tabletalk.core.presentation.PlotData.LinePlot;
import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import dev.tabletalk.core.presentation.PlotData.ScatterPlot;
import dev.tabletalk.core.presentation.PlotData.SingleValuePlot;
import dev.tabletalk.core.presentation.ResultShape.EmptyResultShape;
import dev.tabletalk.core.presentation.ResultShape.LabeledResultRow;
import dev.tabletalk.core.presentation.ResultShape.ListingResultShape;
import dev.tabletalk.core.presentation.ResultShape.RankingResultShape;
import dev.tabletalk.core.presentation.ResultShape.SingleRowResultShape;
import dev.tabletalk.core.presentation.ResultShape.TrendResultShape;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Selects the chart that suits a [ResultShape], if any, and builds its title, subtitle and alt text.
final class ChartSelector {
    /// A single row with more non-measure columns than this is treated as a record, and gets no chart.
    private static final int MAX_CONTEXT_FIELDS = 2;

    private final ColumnLabelResolver labelResolver;
    private final DisplayLanguage language;

    ChartSelector(ColumnLabelResolver labelResolver) {
        this.labelResolver = labelResolver;
        this.language = labelResolver.getLanguage();
    }

    Optional<ChartSpec> selectChart(ResultShape shape, String finding, List<String> warnings) {
        Optional<ChartCandidate> candidate = switch (shape) {
            case EmptyResultShape _ -> Optional.empty();
            case SingleRowResultShape singleRow -> buildSingleRowChart(singleRow.fields());
            case RankingResultShape ranking -> new RankingChartBuilder(ranking, language).buildChart();
            case TrendResultShape trend -> new TrendChartBuilder(trend, language).buildChart();
            case ListingResultShape listing ->
                ScatterChartBuilder.buildChart(
                        listing.measures(),
                        IntStream.range(0, listing.rowCount())
                                .mapToObj(row -> new LabeledResultRow("", row))
                                .toList());
        };
        return candidate
                .filter(selected -> selected.axis().isDrawable())
                .map(selected -> buildChartSpec(selected, finding, warnings));
    }

    /// Builds a stat plot for one measure, or a bar plot for several measures in one unit, such as this year's and
    /// last year's revenue.
    private static Optional<ChartCandidate> buildSingleRowChart(List<ResultField> fields) {
        List<MeasureField> measures = ResultField.filterFieldsByType(MeasureField.class, fields);
        List<String> contextNotes = fields.stream()
                .filter(field -> !(field instanceof MeasureField))
                .map(field -> field.label() + ": " + field.formatInlineValue(0))
                .toList();
        if (measures.isEmpty()
                || contextNotes.size() > MAX_CONTEXT_FIELDS
                || !measures.getFirst().hasFiniteValue(0)) {
            return Optional.empty();
        }
        MeasureAxis axis = MeasureAxis.createSharedAxis(measures, ChartCandidate.MAX_SERIES);
        if (axis.getMeasures().size() < measures.size()) {
            return Optional.empty();
        }
        PlotData plot = measures.size() == 1
                ? new SingleValuePlot(FindingFormatter.formatFirstValue(measures.getFirst()))
                : new BarPlot(
                        measures.stream().map(MeasureField::label).toList(),
                        List.of(new PlotSeries(
                                "",
                                measures.stream()
                                        .<@Nullable Double>map(measure -> axis.getScaledValue(measure, 0))
                                        .toList())),
                        axis.getUnit().symbol());
        return Optional.of(new ChartCandidate(plot, axis, List.of(), contextNotes));
    }

    private ChartSpec buildChartSpec(ChartCandidate candidate, String finding, List<String> warnings) {
        String measureLabels = joinLabels(
                candidate.axis().getMeasures().stream().map(MeasureField::label).toList());
        String preposition = candidate.plot() instanceof ScatterPlot ? " against " : " by ";
        String dimensionSuffix = candidate.dimensionLabels().isEmpty()
                ? ""
                : (language.isEnglish() ? preposition : " · ") + joinLabels(candidate.dimensionLabels());
        String title = labelResolver
                .resolveTitle()
                .orElse(TextFormatter.capitalizeFirstLetter(measureLabels + dimensionSuffix));
        String subtitle = switch (candidate.plot()) {
            case ScatterPlot _ -> "";
            case SingleValuePlot _ -> measureLabels;
            case LinePlot _ -> candidate.axis().getUnit().formatHeadingWithUnit(measureLabels);
            case BarPlot _ -> candidate.axis().getUnit().formatHeadingWithUnit(measureLabels);
        };
        boolean titleContainsSubtitle = title.toLowerCase(Locale.ROOT).contains(subtitle.toLowerCase(Locale.ROOT));
        String altText = Stream.of(
                        List.of(getAltTextPrefix(candidate.plot()) + title, finding), warnings, candidate.notes())
                .flatMap(List::stream)
                .map(FindingFormatter::terminateSentence)
                .collect(Collectors.joining(" "));
        return new ChartSpec(
                title,
                titleContainsSubtitle ? "" : TextFormatter.capitalizeFirstLetter(subtitle),
                altText,
                warnings,
                candidate.notes(),
                language.code(),
                candidate.plot());
    }

    private String getAltTextPrefix(PlotData plot) {
        String prefix = switch (plot) {
            case SingleValuePlot _ -> "";
            case LinePlot _ -> "Line chart: ";
            case BarPlot _ -> "Bar chart: ";
            case ScatterPlot _ -> "Scatter plot: ";
        };
        return language.isEnglish() ? prefix : "";
    }

    private String joinLabels(List<String> labels) {
        return language.isEnglish()
                ? TextFormatter.formatList(
                        labels.stream().map(TextFormatter::toMidSentenceCase).toList())
                : String.join(" · ", labels);
    }
}
