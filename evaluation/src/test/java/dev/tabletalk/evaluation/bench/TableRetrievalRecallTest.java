package dev.tabletalk.evaluation.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.dataset.EvaluationDataset;
import dev.tabletalk.evaluation.bench.TableRetrievalBenchmark.RecallTarget;
import dev.tabletalk.testkit.PublicDatasetLocator;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("shared")
class TableRetrievalRecallTest {
    static List<RecallTarget> getRecallTargets() {
        return TableRetrievalBenchmark.TARGETS;
    }

    @ParameterizedTest
    @MethodSource("getRecallTargets")
    void meetsRecallTarget(RecallTarget target) {
        assertThat(TableRetrievalBenchmark.computeRecall(TableRetrievalBenchmark.measureRetrieval(
                        new EvaluationDataset(PublicDatasetLocator.getDatasetDirectory(target.suite())))))
                .isGreaterThanOrEqualTo(target.recall());
    }
}
