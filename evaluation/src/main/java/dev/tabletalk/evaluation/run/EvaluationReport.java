package dev.tabletalk.evaluation.run;

import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.evaluation.scoring.BirdBenchmarkScorer;
import dev.tabletalk.evaluation.statistics.PercentileCalculator;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// The totals of a run. Every question is counted, whatever its status.
public final class EvaluationReport {
    private static final double Z_95 = 1.96;
    private static final int MAX_UNGRADED_LISTED = 10;
    private static final int MIN_LABEL_WIDTH = 22;

    private final EvaluationSetup setup;
    private final List<EvaluationCaseResult> results;
    private final int labelWidth;

    EvaluationReport(EvaluationSetup setup, List<EvaluationCaseResult> results) {
        this.setup = setup;
        this.results = List.copyOf(results);
        labelWidth = results.stream()
                .mapToInt(result -> result.category().length() + 2)
                .reduce(MIN_LABEL_WIDTH, Math::max);
    }

    public double getPercentCorrect() {
        return 100.0 * countResults(EvaluationCaseResult::correct) / results.size();
    }

    public void printReport(PrintWriter out) {
        out.println(setup.formatDescription());
        if (!setup.measuresAccuracy()) {
            out.println("No real model was called, so these figures test the code and do not measure a model.");
        }
        out.println();
        printAccuracy(out);
        out.println();
        printOutcomeCounts(out);
        out.println();
        printCost(out);
        printUngradedCases(out);
    }

    private void printAccuracy(PrintWriter out) {
        printLine(
                out,
                setup.measuresAccuracy() ? "Accuracy" : "Passed",
                formatCorrectRate(results) + (setup.measuresAccuracy() ? formatConfidenceInterval() : ""));
        results.stream()
                .collect(Collectors.groupingBy(EvaluationCaseResult::category, TreeMap::new, Collectors.toList()))
                .forEach((category, categoryResults) ->
                        printLine(out, "  " + category, formatCorrectRate(categoryResults)));
        List<BirdBenchmarkScorer> birdScores =
                results.stream().flatMap(result -> result.bird().stream()).toList();
        if (!birdScores.isEmpty()) {
            printLine(
                    out,
                    "By BIRD's rules",
                    String.format(
                            Locale.ROOT,
                            "EX %.1f%%, Soft F1 %.1f%%, over %d",
                            100.0
                                    * birdScores.stream()
                                            .filter(BirdBenchmarkScorer::exact)
                                            .count()
                                    / birdScores.size(),
                            100
                                    * birdScores.stream()
                                            .mapToDouble(BirdBenchmarkScorer::softF1)
                                            .sum()
                                    / birdScores.size(),
                            birdScores.size()));
        }
    }

    private void printOutcomeCounts(PrintWriter out) {
        printLine(
                out,
                "Wrong, with no caveat",
                countResults(
                        result -> result.hasWrongAnswer() && result.caveats().isEmpty()));
        printLine(
                out,
                "Wrong, with a caveat",
                countResults(
                        result -> result.hasWrongAnswer() && !result.caveats().isEmpty()));
        printOutcomeCount(out, "Clarification requests", result -> result.status() == EvaluationStatus.CLARIFY);
        printOutcomeCount(
                out,
                "Declined",
                result -> result.status() == EvaluationStatus.UNANSWERABLE
                        || result.status() == EvaluationStatus.REFUSED);
        printLine(out, "Failed", countResults(result -> result.status() == EvaluationStatus.FAILED));
        printLine(
                out,
                "Repair attempted",
                String.format(
                        Locale.ROOT,
                        "%d (%d repaired, %d correct)",
                        countResults(result -> result.repairs() > 0),
                        countResults(EvaluationCaseResult::repaired),
                        countResults(result -> result.repairs() > 0 && result.correct())));
    }

    private void printOutcomeCount(PrintWriter out, String label, Predicate<EvaluationCaseResult> condition) {
        printLine(
                out,
                label,
                String.format(
                        Locale.ROOT,
                        "%d (%d correct)",
                        countResults(condition),
                        countResults(condition.and(EvaluationCaseResult::correct))));
    }

    private void printCost(PrintWriter out) {
        ModelUsage usage =
                results.stream().map(EvaluationCaseResult::usage).reduce(ModelUsage.NONE, ModelUsage::addUsage);
        printLine(
                out,
                "Model calls",
                String.format(
                        Locale.ROOT,
                        "%d (%.2f per question)",
                        usage.modelCalls(),
                        (double) usage.modelCalls() / results.size()));
        printLine(
                out,
                "Tokens",
                String.format(
                        Locale.ROOT,
                        "%,d in (%,d cached), %,d out",
                        usage.inputTokens(),
                        usage.cachedTokens(),
                        usage.outputTokens()));
        printLine(
                out,
                "Latency",
                String.format(
                        Locale.ROOT,
                        "median %,d ms, 95th percentile %,d ms",
                        computePercentileMillis(50),
                        computePercentileMillis(95)));
    }

    private void printUngradedCases(PrintWriter out) {
        List<EvaluationCaseResult> ungradedResults = results.stream()
                .filter(result -> result.status() == EvaluationStatus.OUTAGE
                        || result.notCompared().isPresent())
                .toList();
        if (!ungradedResults.isEmpty()) {
            out.printf(
                    Locale.ROOT,
                    "%n%d could not be graded, because of an outage or SQL with no result to compare, and count as incorrect:%n",
                    ungradedResults.size());
            ungradedResults.stream()
                    .limit(MAX_UNGRADED_LISTED)
                    .forEach(result -> out.println(
                            "  " + result.id() + ": " + result.notCompared().orElse(result.detail())));
        }
    }

    /// Formats the 95% Wilson score interval, which is also valid for small samples.
    private String formatConfidenceInterval() {
        double sampleSize = results.size();
        double proportion = getPercentCorrect() / 100;
        double zSquaredOverSize = Z_95 * Z_95 / sampleSize;
        double center = (proportion + zSquaredOverSize / 2) / (1 + zSquaredOverSize);
        double halfWidth = Z_95
                * Math.sqrt((proportion * (1 - proportion) + zSquaredOverSize / 4) / sampleSize)
                / (1 + zSquaredOverSize);
        return ", 95%% interval %d to %d%%"
                .formatted(Math.round(100 * (center - halfWidth)), Math.round(100 * (center + halfWidth)));
    }

    private long computePercentileMillis(int percent) {
        return (long) PercentileCalculator.computePercentile(
                results.stream().mapToDouble(EvaluationCaseResult::millis), percent);
    }

    private long countResults(Predicate<EvaluationCaseResult> condition) {
        return results.stream().filter(condition).count();
    }

    private static String formatCorrectRate(List<EvaluationCaseResult> group) {
        long correctCount = group.stream().filter(EvaluationCaseResult::correct).count();
        return String.format(
                Locale.ROOT, "%.1f%% (%d of %d)", 100.0 * correctCount / group.size(), correctCount, group.size());
    }

    private void printLine(PrintWriter out, String label, Object value) {
        out.printf("%-" + labelWidth + "s  %s%n", label, value);
    }
}
