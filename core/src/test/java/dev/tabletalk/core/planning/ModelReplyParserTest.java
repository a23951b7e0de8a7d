package dev.tabletalk.core.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.planning.ModelDraft.ClarificationDraft;
import dev.tabletalk.core.planning.ModelDraft.MalformedDraft;
import dev.tabletalk.core.planning.ModelDraft.SqlDraft;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.testkit.ScriptedModelServer;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelReplyParserTest {
    private static ModelDraft parseReply(String reply) {
        return ModelReplyParser.parseReply(new ModelCompletion(reply, false, ModelUsage.NONE));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a FROM t",
                "```sql\nSELECT a FROM t\n```",
                "```\r\nSELECT a FROM t\r\n```",
                "```sql SELECT a FROM t```",
                "Here you go:\n```postgresql\nSELECT a FROM t\n```\nIt lists a.",
                "Here you go: ```sql\nSELECT a FROM t\n``` It lists a.",
                "First I thought\n```sql\nSELECT 1\n```\nbut rather\n```sql\nSELECT a FROM t\n```",
                "<think>maybe\n```sql\nSELECT 1\n```\n{\"sql\": \"SELECT 2\"}</think>\nSELECT a FROM t",
                "so it is t</think>\n```sql\nSELECT a FROM t\n```",
                "Sure. The query is:\nSELECT a FROM t\n\nThis lists a.",
                "Select the column like so:\n\nSELECT a FROM t",
                "{\"sql\": \"SELECT a FROM t\"}",
                "Sure {ok}!\n```json\n{\"plan\": \"odd\", \"sql\": \"SELECT a FROM t\", \"columns\": [1],}\n```\nDone.",
                "{\"sql\": \"```sql\nSELECT a FROM t\n```\"}"
            })
    void extractsSqlFromReply(String reply) {
        assertThat(parseReply(reply))
                .isInstanceOfSatisfying(
                        SqlDraft.class, sqlDraft -> assertThat(sqlDraft.sql()).isEqualTo("SELECT a FROM t"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a\n\n\n/ b FROM t",
                "select * from t where meta @> '{\"sql\": \"SELECT 2\"}'",
                "SELECT 1; DROP TABLE t",
                "SELECT '```', '</think>' FROM t",
                "DELETE FROM t",
                "GRANT ALL ON t TO PUBLIC"
            })
    void preservesFullSqlForGuard(String sql) {
        assertThat(List.of(parseReply(sql), parseReply("```sql\n" + sql + "\n```")))
                .allSatisfy(draft -> assertThat(((SqlDraft) draft).sql()).isEqualTo(sql));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "Revenue was 42,000",
                "With pleasure: it was 42.",
                "<think>SELECT 1",
                "{\"kind\": \"query\", \"sql\": null}"
            })
    void rejectsReplyWithoutSql(String reply) {
        assertThat(parseReply(reply)).isInstanceOf(MalformedDraft.class);
    }

    @Test
    void rejectsTruncatedReply() {
        assertThat(ModelReplyParser.parseReply(new ModelCompletion("SELECT sum(a) FROM t", true, ModelUsage.NONE)))
                .isInstanceOf(MalformedDraft.class);
    }

    @Test
    void parsesLabelsPlansAndClarifications() {
        assertThat(parseReply("""
                {"kind": "query", "plan": {"assumptions": "nur 2026"}, "sql": "SELECT 1", "title": "Umsatz", "language": "de-CH",
                 "columns": [{"name": "a", "label": "Umsatz", "unit": "CHF"}]}"""))
                .isEqualTo(new SqlDraft(
                        "SELECT 1",
                        new ModelQueryPlan(List.of(), List.of(), List.of(), List.of("nur 2026")),
                        new ResultLabels("Umsatz", "de", List.of(new ColumnLabel("a", "Umsatz", "CHF"))),
                        Optional.empty(),
                        List.of(),
                        List.of()));
        assertThat(parseReply(ScriptedModelServer.createClarificationReply("Best how?", "Revenue", "Orders")))
                .isEqualTo(new ClarificationDraft("Best how?", List.of("Revenue", "Orders")));
    }
}
