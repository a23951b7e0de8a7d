package dev.tabletalk.evaluation.drafts;

import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/// What the pipeline did with each wrong draft and with its sound twin.
public record WrongDraftReport(List<DraftPairResult> results) {
    /// How the pipeline treated one draft.
    public enum DraftTreatment {
        REPAIR("sent for repair"),
        CAVEAT("flagged by a caveat"),
        CORRECTED("corrected by code"),
        /// The draft was refused, failed or led to a clarifying question.
        UNANSWERED("not answered"),
        ACCEPTED("accepted");

        private final String label;

        DraftTreatment(String label) {
            this.label = label;
        }
    }

    /// How one draft was treated. `detail` has the caveat codes, or the reason why there is no answer.
    public record DraftResult(DraftTreatment treatment, String detail) {}

    public record DraftPairResult(String id, DraftResult wrongDraft, DraftResult soundTwin) {}

    private static final Set<DraftTreatment> DETECTED =
            Set.of(DraftTreatment.REPAIR, DraftTreatment.CAVEAT, DraftTreatment.CORRECTED);

    /// Returns how many wrong drafts were sent for repair, flagged or corrected.
    public long countDetectedDrafts() {
        return results.stream()
                .filter(result -> DETECTED.contains(result.wrongDraft().treatment()))
                .count();
    }

    public double getPercentDetected() {
        return 100.0 * countDetectedDrafts() / results.size();
    }

    public long countSoundTwins(DraftTreatment treatment) {
        return results.stream()
                .filter(result -> result.soundTwin().treatment() == treatment)
                .count();
    }

    public void printReport(PrintWriter output) {
        for (DraftPairResult result : results) {
            output.printf(
                    "%-28s wrong: %s; sound: %s%n",
                    result.id(),
                    formatResult(result.wrongDraft(), "MISSED"),
                    formatResult(result.soundTwin(), "accepted"));
        }
        output.printf("%nWrong drafts detected: %d of %d%n", countDetectedDrafts(), results.size());
        output.println("Wrong drafts: "
                + formatTotals(results.stream().map(DraftPairResult::wrongDraft).toList(), "missed"));
        output.println("Sound twins: "
                + formatTotals(results.stream().map(DraftPairResult::soundTwin).toList(), "accepted"));
        output.flush();
    }

    private static String formatResult(DraftResult result, String acceptedLabel) {
        return getLabel(result.treatment(), acceptedLabel)
                + (result.detail().isEmpty() ? "" : " (" + result.detail() + ")");
    }

    private static String formatTotals(List<DraftResult> drafts, String acceptedLabel) {
        return drafts.stream()
                .collect(Collectors.groupingBy(DraftResult::treatment, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(total -> total.getValue() + " " + getLabel(total.getKey(), acceptedLabel))
                .collect(Collectors.joining(", "));
    }

    private static String getLabel(DraftTreatment treatment, String acceptedLabel) {
        return treatment == DraftTreatment.ACCEPTED ? acceptedLabel : treatment.label;
    }
}
