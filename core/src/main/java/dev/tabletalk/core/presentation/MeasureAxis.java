package dev.tabletalk.core.presentation;

import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import dev.tabletalk.core.text.MeasurementUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The measures that share one axis of a chart. Durations are converted to the unit that suits the largest value.
final class MeasureAxis {
    private record UnitScale(MeasurementUnit unit, double divisor) {}

    private static final List<UnitScale> DURATION_SCALES = List.of(
            new UnitScale(new MeasurementUnit("d"), 86_400),
            new UnitScale(new MeasurementUnit("h"), 3600),
            new UnitScale(new MeasurementUnit("min"), 60),
            new UnitScale(new MeasurementUnit("s"), 1));

    /// Above this magnitude, the range of an axis overflows a double.
    private static final double MAX_DRAWABLE_MAGNITUDE = 1e300;

    /// The maximum ratio between the magnitudes of measures on one axis. Beyond it, the smaller measure would be
    /// drawn flat.
    private static final int MAX_MAGNITUDE_RATIO = 50;

    private final List<MeasureField> measures;
    private final double maxMagnitude;
    private final UnitScale scale;

    MeasureAxis(List<MeasureField> measures) {
        this.measures = measures;
        this.maxMagnitude = measures.stream()
                .mapToDouble(MeasureField::getMaxMagnitude)
                .max()
                .orElseThrow();
        this.scale = measures.getFirst().isDuration()
                ? DURATION_SCALES.stream()
                        .filter(candidate -> maxMagnitude >= 3 * candidate.divisor())
                        .findFirst()
                        .orElse(DURATION_SCALES.getLast())
                : new UnitScale(measures.getFirst().getUnit(), 1);
    }

    /// Creates an axis for the first of `measures` and the others that have the same unit and a similar magnitude,
    /// up to `maxMeasures` in total.
    static MeasureAxis createSharedAxis(List<MeasureField> measures, int maxMeasures) {
        MeasureField first = measures.getFirst();
        double firstMagnitude = first.getMaxMagnitude();
        Stream<MeasureField> compatibleMeasures = measures.stream()
                .skip(1)
                .filter(other -> other.hasComparableValues() && other.hasSameUnit(first))
                .filter(other -> other.getMaxMagnitude() <= firstMagnitude * MAX_MAGNITUDE_RATIO
                        && firstMagnitude <= other.getMaxMagnitude() * MAX_MAGNITUDE_RATIO);
        return new MeasureAxis(Stream.concat(Stream.of(first), compatibleMeasures)
                .limit(maxMeasures)
                .toList());
    }

    List<MeasureField> getMeasures() {
        return measures;
    }

    MeasurementUnit getUnit() {
        return scale.unit();
    }

    boolean isDrawable() {
        return maxMagnitude == 0
                || (maxMagnitude < MAX_DRAWABLE_MAGNITUDE && maxMagnitude > 1 / MAX_DRAWABLE_MAGNITUDE);
    }

    double getScaledValue(MeasureField measure, int row) {
        return measure.getValue(row).doubleValue() / scale.divisor();
    }

    /// Builds a series from the values of `measure` in `rows`. A missing row, NULL and NaN all become gaps.
    PlotSeries buildSeries(String name, MeasureField measure, List<Optional<Integer>> rows) {
        List<@Nullable Double> values = new ArrayList<>();
        rows.forEach(row -> values.add(row.filter(measure::hasFiniteValue)
                .map(rowIndex -> getScaledValue(measure, rowIndex))
                .orElse(null)));
        return new PlotSeries(name, Collections.unmodifiableList(values));
    }
}
