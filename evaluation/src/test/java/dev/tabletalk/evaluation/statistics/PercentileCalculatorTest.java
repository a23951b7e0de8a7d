package dev.tabletalk.evaluation.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PercentileCalculatorTest {
    @ParameterizedTest
    @CsvSource({"1, 50, 1", "2, 50, 1", "15, 50, 8", "20, 95, 19", "21, 95, 20", "100, 7, 7", "100, 100, 100"})
    void selectsNearestRank(int sampleCount, int percent, double expected) {
        DoubleStream descending = IntStream.range(0, sampleCount).mapToDouble(index -> sampleCount - index);

        assertThat(PercentileCalculator.computePercentile(descending, percent)).isEqualTo(expected);
    }

    @Test
    void returnsNanForNoSamples() {
        assertThat(PercentileCalculator.computePercentile(DoubleStream.empty(), 50))
                .isNaN();
    }
}
