package dev.tabletalk.charts;

import dev.tabletalk.charts.ChartFonts.MissingGlyphException;
import dev.tabletalk.core.presentation.ChartSpec;
import dev.tabletalk.core.presentation.PlotData.BarPlot;
import dev.tabletalk.core.presentation.PlotData.LinePlot;
import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import dev.tabletalk.core.presentation.PlotData.ScatterPlot;
import dev.tabletalk.core.presentation.PlotData.SingleValuePlot;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.TimeGrain;
import java.awt.AWTError;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Renders a [ChartSpec] as a PNG image. Thread-safe.
public final class ChartRenderer {
    /// The exclusive limit on the PNG size. A chart is embedded in a Teams card, whose total size is limited.
    public static final int MAX_PNG_BYTES = 25_000;

    private static final Logger log = LoggerFactory.getLogger(ChartRenderer.class);

    /// Renders sample charts to load fonts and classes, which reduces the latency of the first real chart.
    public void warmUpRenderer() {
        List<PlotSeries> series = List.of(new PlotSeries("Series", List.of(1234.0, 5678.0, 9012.0)));
        Stream.of(
                        new LinePlot(
                                TimeGrain.MONTH,
                                List.of("2026-01-01T00:00", "2026-02-01T00:00", "2026-03-01T00:00"),
                                series,
                                "$",
                                0,
                                2),
                        new BarPlot(List.of("A", "B", "C"), series, "$"))
                .forEach(plot ->
                        renderChart(new ChartSpec("Title", "Subtitle", "", List.of(), List.of("Note"), "en", plot)));
    }

    /// Renders `spec` at the highest quality that stays under `MAX_PNG_BYTES`. Returns empty if no quality does,
    /// if no installed font has a glyph for some character, or if the Java runtime cannot load its graphics or
    /// fonts.
    public Optional<PngImage> renderChart(ChartSpec spec) {
        try {
            return ChartRenderQuality.LEVELS.stream()
                    .map(quality -> drawChart(spec, quality).encodePng())
                    .filter(png -> png.length < MAX_PNG_BYTES)
                    .findFirst()
                    .map(PngImage::new);
        } catch (MissingGlyphException _) {
            return Optional.empty();
        } catch (LinkageError | AWTError graphicsError) {
            log.warn(
                    "Chart rendering failed: this Java runtime cannot load its graphics or fonts ({})",
                    graphicsError.getClass().getName());
            return Optional.empty();
        }
    }

    static ChartCanvas drawChart(ChartSpec spec, ChartRenderQuality quality) {
        DisplayLanguage language = DisplayLanguage.of(spec.language());
        PlotRenderer plotRenderer = switch (spec.plot()) {
            case SingleValuePlot singleValuePlot -> new SingleValuePlotRenderer(singleValuePlot);
            case LinePlot linePlot -> new LinePlotRenderer(linePlot, language);
            case BarPlot barPlot -> new BarPlotRenderer(barPlot, language, quality.maxCategoryLabelWidth());
            case ScatterPlot scatterPlot -> new ScatterPlotRenderer(scatterPlot, language);
        };
        ChartTextLayout frame = new ChartTextLayout(spec);
        ChartCanvas canvas = new ChartCanvas(
                ChartTextLayout.WIDTH, frame.getHeight() + plotRenderer.computeHeight(frame.getHeight()), quality);
        plotRenderer.drawPlot(canvas, frame.drawFrame(canvas));
        return canvas;
    }
}
