package dev.tabletalk.evaluation.drafts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.evaluation.drafts.WrongDraftReport.DraftTreatment;
import org.junit.jupiter.api.Test;

class WrongDraftSuiteTest {
    @Test
    void detectsBundledDraftsAndRepairsNoSoundTwin() {
        WrongDraftReport report = WrongDraftSuite.loadBundledSuite().runAllCases();

        assertThat(report.results()).hasSize(26);
        assertThat(report.countDetectedDrafts()).isGreaterThanOrEqualTo(24);
        assertThat(report.countSoundTwins(DraftTreatment.REPAIR)).isZero();
        assertThat(report.countSoundTwins(DraftTreatment.UNANSWERED)).isZero();
    }
}
