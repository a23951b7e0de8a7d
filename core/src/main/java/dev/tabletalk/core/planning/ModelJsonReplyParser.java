package dev.tabletalk.core.planning;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.core.planning.ModelDraft.ClarificationDraft;
import dev.tabletalk.core.planning.ModelDraft.HiddenDataDraft;
import dev.tabletalk.core.planning.ModelDraft.MetricDraft;
import dev.tabletalk.core.planning.ModelDraft.MissingDataDraft;
import dev.tabletalk.core.planning.ModelDraft.SqlDraft;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.text.TextTruncator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// Parses a JSON reply, tolerating malformed or missing fields.
final class ModelJsonReplyParser {
    private static final int MAX_ITEMS = 12;
    private static final int MAX_CHOICES = 5;
    private static final int MAX_OTHER_READINGS = 2;
    private static final int MAX_TEXT_LENGTH = 400;

    private ModelJsonReplyParser() {}

    /// Returns empty if `reply` has neither a recognized `kind` nor SQL.
    static Optional<ModelDraft> parseDraft(JsonNode reply) {
        String message = readString(reply.has("message") ? reply.path("message") : reply.path("question"));
        String kind = readString(reply.path("kind")).toLowerCase(Locale.ROOT);
        String sql = (reply.has("sql") ? reply.path("sql") : reply.path("query"))
                .asText("")
                .strip();
        if (kind.equals("hidden")) {
            return Optional.of(new HiddenDataDraft());
        }
        if (kind.equals("missing")) {
            return Optional.of(new MissingDataDraft(
                    message, message + " " + reply.path("plan").path("tables")));
        }
        if (kind.equals("clarify") && !message.isEmpty()) {
            return Optional.of(new ClarificationDraft(
                    message,
                    readStringList(reply.path("choices")).stream()
                            .limit(MAX_CHOICES)
                            .toList()));
        }
        JsonNode plan = reply.path("plan");
        var queryPlan = new ModelQueryPlan(
                readStringList(plan.path("tables")),
                readStringList(plan.path("metrics")),
                readStringList(plan.path("filters")),
                readStringList(plan.path("assumptions")));
        List<String> liftedTables = readStringList(reply.path("include_filtered"));
        List<String> otherReadings = readStringList(reply.path("choices")).stream()
                .limit(MAX_OTHER_READINGS)
                .toList();
        if (reply.path("metric_query").isObject() && (kind.equals("metrics") || sql.isEmpty())) {
            return Optional.of(new MetricDraft(reply.path("metric_query"), queryPlan, liftedTables, otherReadings));
        }
        if (sql.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new SqlDraft(
                sql.startsWith("```") ? ModelReplyParser.extractFencedSql(sql).orElse(sql) : sql,
                queryPlan,
                parseLabels(reply),
                Optional.ofNullable(plan.get("definitions")).map(ModelJsonReplyParser::readStringList),
                liftedTables,
                otherReadings));
    }

    private static ResultLabels parseLabels(JsonNode reply) {
        List<ColumnLabel> columns = reply.path("columns")
                .valueStream()
                .filter(JsonNode::isObject)
                .map(column -> new ColumnLabel(
                        readString(column.path("name")),
                        readString(column.path("label")),
                        readString(column.path("unit"))))
                .toList();
        String language =
                Locale.forLanguageTag(readString(reply.path("language"))).getLanguage();
        return new ResultLabels(
                readString(reply.path("title")),
                language.length() == 2 ? language : ResultLabels.NONE.language(),
                columns);
    }

    private static List<String> readStringList(JsonNode node) {
        return (node.isArray() ? node.valueStream() : Stream.of(node))
                .map(ModelJsonReplyParser::readString)
                .filter(text -> !text.isEmpty())
                .distinct()
                .limit(MAX_ITEMS)
                .toList();
    }

    private static String readString(JsonNode node) {
        return TextTruncator.truncateToSingleLine(
                node.isContainerNode() ? node.toString() : node.asText(""), MAX_TEXT_LENGTH);
    }
}
