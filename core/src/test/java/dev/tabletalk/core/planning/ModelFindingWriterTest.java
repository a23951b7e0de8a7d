package dev.tabletalk.core.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.presentation.DisplayTable;
import dev.tabletalk.core.presentation.DisplayTable.ColumnHeader;
import dev.tabletalk.core.trace.ModelUsage;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelFindingWriterTest {
    private final ModelFindingWriter findingWriter = new ModelFindingWriter(new DisplayTable(
            List.of(new ColumnHeader("Region", false), new ColumnHeader("Profit", true)),
            List.of(List.of("North", "$1,204.50"), List.of("South", "-$30.00")),
            2,
            false));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "North made $1,204.50. | true",
                "North made 1204.5 and South -30. | true",
                "South made $30. | false",
                "North made about 1,200. | false",
                "North made 1,204.50 million. | false",
                "North made 1,204.50%. | false",
                "North made forty times more. | false"
            })
    void acceptsOnlyNumbersPresentInRows(String sentence, boolean accepted) {
        assertThat(findingWriter
                        .validateFinding(new ModelCompletion(sentence, false, ModelUsage.NONE))
                        .isPresent())
                .isEqualTo(accepted);
    }
}
