package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.knowledge.SemanticEntryForm.InvalidFormValuesException;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.TablePart;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.NeedsClarification;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.presentation.ResultPresentation;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.AmbiguousJoinPath;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.CompiledMetricQuery;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.InvalidMetricQuery;
import dev.tabletalk.core.semantic.compiler.MetricCompiler;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.text.TextFormatter;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;

/// Computes today's figures for a semantic entry that has not been saved.
final class SemanticEntryPreviewer {
    private static final int MAX_PREVIEW_ROWS = 10;
    private static final String ROW_COUNT_METRIC = "Number of table rows";

    private final QueryService queryService;
    private final Clock clock;

    SemanticEntryPreviewer(QueryService queryService, Clock clock) {
        this.queryService = queryService;
        this.clock = clock;
    }

    /// Returns the figures of `entry` in `edited`, the knowledge that saving it would produce. Throws
    /// [InvalidFormValuesException] if the entry's SQL fails.
    List<ReplyPart> renderFigures(DatabaseGrant admin, KnowledgeBaseSnapshot edited, SemanticEntry entry) {
        SemanticModel model = selectModel(edited, entry);
        return switch (entry.kind()) {
            case METRIC -> renderAnswer(runMetricQuery(admin, model, entry, entry.name(), List.of()));
            case DIMENSION -> {
                String table = entry.getModel().dimensions().getFirst().table();
                yield renderAnswer(runMetricQuery(
                        admin, addRowCountMetric(model, table), entry, ROW_COUNT_METRIC, List.of(entry.name())));
            }
            case TABLE_FILTER -> {
                long filteredCount = countRows(admin, model, entry);
                long unfilteredCount =
                        countRows(admin, selectModel(edited.withoutSemanticEntries(List.of(entry)), entry), entry);
                yield List.of(ReplyPart.createParagraph(String.format(
                        Locale.ROOT,
                        "Today %s has %s with this filter, and %,d without it.",
                        entry.name(),
                        TextFormatter.formatCount(filteredCount, "row"),
                        unfilteredCount)));
            }
            case DESCRIPTION, INSTRUCTION, SCOPED_DEFINITION, JOIN, UNIQUE_KEY, TABLE_PREFERENCE -> List.of();
        };
    }

    private static SemanticModel selectModel(KnowledgeBaseSnapshot snapshot, SemanticEntry entry) {
        return snapshot.toActiveKnowledge()
                .selectChannel(entry.channels().stream().findFirst())
                .getSemanticModel();
    }

    private long countRows(DatabaseGrant admin, SemanticModel model, SemanticEntry filter) {
        Outcome.Answered answer =
                runMetricQuery(admin, addRowCountMetric(model, filter.name()), filter, ROW_COUNT_METRIC, List.of());
        return Long.parseLong(
                Objects.requireNonNull(answer.result().rows().getFirst().getFirst()));
    }

    private static SemanticModel addRowCountMetric(SemanticModel model, String table) {
        var calculation =
                new AggregateCalculation(table, "count(*)", Optional.empty(), Optional.empty(), TimeAggregation.ALL);
        return new SemanticModel(
                model.instructions(),
                model.tables(),
                model.joins(),
                List.of(new MetricDefinition(ROW_COUNT_METRIC, calculation, "", List.of(), "", List.of())),
                model.dimensions());
    }

    private Outcome.Answered runMetricQuery(
            DatabaseGrant admin, SemanticModel model, SemanticEntry entry, String metric, List<String> groupBy) {
        ZonedDateTime now = clock.instant().atZone(admin.getTimeZone());
        var query = new MetricQuery(
                List.of(metric),
                groupBy,
                Optional.empty(),
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                groupBy.isEmpty() ? OptionalInt.empty() : OptionalInt.of(MAX_PREVIEW_ROWS));
        var compiler = new MetricCompiler(
                MetricCatalog.of(model, admin.getQueryEngine(model).getSchema()));
        CompiledMetricQuery compiled = switch (compiler.compileQuery(query, now, admin.getFiscalYearStart())) {
            case CompiledMetricQuery compiledQuery -> compiledQuery;
            case AmbiguousJoinPath ambiguity -> throw new InvalidFormValuesException(ambiguity.question());
            case InvalidMetricQuery(String cause) -> throw new InvalidFormValuesException(cause);
        };
        return switch (queryService.previewQuery(
                admin,
                model,
                new ReplayableQuery(compiled.sql(), compiled.sql(), compiled.labels()),
                now,
                "Previewed the " + entry.kind().getNoun() + " " + KnowledgeEntryFormatter.quoteText(entry.name()))) {
            case Outcome.Answered answer -> answer;
            case NeedsClarification clarification ->
                throw new InvalidFormValuesException(QueryApprovalWorkflow.describeClarification(clarification));
            case UnanswerableOutcome unanswerable -> throw new InvalidFormValuesException(unanswerable.reason());
            case RefusedOutcome refusal ->
                throw new InvalidFormValuesException(refusal.problem().message());
            case FailedOutcome failure ->
                throw new InvalidFormValuesException(QueryApprovalWorkflow.describeFailure(failure.problem()));
        };
    }

    private static List<ReplyPart> renderAnswer(Outcome.Answered answer) {
        ResultPresentation presentation = answer.presentation();
        List<ReplyPart> parts = new ArrayList<>(List.of(ReplyPart.createParagraph(presentation.finding())));
        if (presentation.table().headers().size() > 1) {
            parts.add(new TablePart(presentation.table()));
        }
        answer.caveats().forEach(caveat -> parts.add(ReplyPart.createWarning(caveat.message())));
        parts.add(ReplyPart.createCodeBlock(answer.query().sql()));
        return parts;
    }
}
