package dev.tabletalk.core.proposal;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.proposal.KnowledgeProposal.ProposedEntry;
import dev.tabletalk.core.proposal.ProposalDataSource.ComputedFigure;
import dev.tabletalk.core.proposal.ProposalDataSource.EmptyFigure;
import dev.tabletalk.core.proposal.ProposalDataSource.FigureResult;
import dev.tabletalk.core.proposal.ProposalDataSource.RejectedFigure;
import dev.tabletalk.core.proposal.ProposalDataSource.TimedOutFigure;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import dev.tabletalk.core.semantic.SemanticEntryConverter;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.trace.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Proposes the table filters, metrics and dimensions that `existingKnowledge` lacks.
public final class KnowledgeProposer {
    static final int MAX_METRICS = 30;
    static final int MAX_DIMENSION_NAMES = 20;

    private final ProposalDataSource source;
    private final KnowledgeBase existingKnowledge;
    private final SemanticModel existingModel;
    private final Optional<LanguageModel> languageModel;
    private final Duration phaseTimeout;
    private final int maxPromptTables;
    private final TermNameRegistry names;
    private final List<String> notes = new ArrayList<>();

    /// @param phaseTimeout the limit for each of examining tables, probing, calling the model and
    ///     computing figures
    public KnowledgeProposer(
            ProposalDataSource source,
            KnowledgeBase existingKnowledge,
            Optional<LanguageModel> languageModel,
            Duration phaseTimeout,
            int maxPromptTables) {
        this.source = source;
        this.existingKnowledge = existingKnowledge;
        this.existingModel = existingKnowledge.getSemanticModel();
        this.languageModel = languageModel;
        this.phaseTimeout = phaseTimeout;
        this.maxPromptTables = maxPromptTables;
        names = new TermNameRegistry(existingKnowledge);
    }

    /// Throws `OutageException` if the database is unavailable or too slow.
    public KnowledgeProposal proposeKnowledge() {
        Schema schema = source.createQueryRunner(existingModel).getSchema();
        var examinationDeadline = new Deadline(phaseTimeout);
        List<ExaminedTable> tables = new TableExaminer(
                        schema, new ProposalProbeRunner(source, existingModel, examinationDeadline))
                .examineTables();
        if (examinationDeadline.isExpired()) {
            // A metric could count the test rows of a table that was not examined.
            throw new OutageException(
                    ProblemCode.DEADLINE_PASSED,
                    "Examining the tables took more than " + phaseTimeout.toSeconds()
                            + " seconds. Try again when the database is less busy.");
        }
        if (tables.size() < schema.getVisibleTables().size()) {
            notes.add("Examined %s of %s tables and views. The others look like staging data, reports or minor tables."
                    .formatted(
                            TextFormatter.formatCount(tables.size()),
                            TextFormatter.formatCount(schema.getVisibleTables().size())));
        }
        var probeRunner = new ProposalProbeRunner(source, existingModel, new Deadline(phaseTimeout));
        List<ProposedEntry> entries =
                new ArrayList<>(new TableEntryProposer(schema, probeRunner, notes::add).proposeEntries(tables));
        List<MetricDefinition> metrics =
                selectNewMetrics(new MetricProposer(probeRunner, notes::add).proposeMetrics(tables), schema);
        List<ExaminedTable> metricTables = tables.stream()
                .filter(table -> Stream.concat(metrics.stream(), existingModel.metrics().stream())
                        .anyMatch(metric -> metric.calculation() instanceof AggregateCalculation aggregate
                                && schema.findTablesByDeclaredName(aggregate.table())
                                        .contains(table.table())))
                .toList();
        List<DimensionDefinition> dimensions =
                selectNewDimensions(new DimensionProposer(probeRunner).proposeDimensions(metricTables, tables), schema);
        SemanticModel terms = refineTerms(
                new SemanticModel(List.of(), List.of(), List.of(), metrics, dimensions), metricTables, tables);
        List<SemanticEntry> termEntries =
                SemanticEntryConverter.splitKnowledge(KnowledgeBase.NONE.withSemanticModel(terms));
        addVerifiedTerms(entries, termEntries, schema);
        return new KnowledgeProposal(List.copyOf(entries), List.copyOf(notes));
    }

    private List<MetricDefinition> selectNewMetrics(List<MetricDefinition> candidates, Schema schema) {
        List<MetricDefinition> metrics = new ArrayList<>();
        for (MetricDefinition metric : candidates) {
            // A metric would bypass a definition in prose, as "new customers" would that of "customer".
            boolean defined =
                    !existingKnowledge.findRelevantDefinitions(metric.name()).isEmpty()
                            || existingModel.metrics().stream()
                                    .anyMatch(existing -> haveSameAggregate(existing, metric, schema));
            if (!defined && names.claimName(metric.name())) {
                metrics.add(metric);
            }
        }
        if (metrics.size() > MAX_METRICS) {
            notes.add("Proposed the first %d of %d metrics. Propose again after approval for more."
                    .formatted(MAX_METRICS, metrics.size()));
        }
        return metrics.stream().limit(MAX_METRICS).toList();
    }

    /// Ignores the filter and the time, because an admin's variant of an aggregate replaces ours.
    private static boolean haveSameAggregate(MetricDefinition left, MetricDefinition right, Schema schema) {
        return left.calculation() instanceof AggregateCalculation first
                && right.calculation() instanceof AggregateCalculation second
                && haveSameSql(first.table(), first.expression(), second.table(), second.expression(), schema);
    }

    private List<DimensionDefinition> selectNewDimensions(List<DimensionDefinition> candidates, Schema schema) {
        List<DimensionDefinition> dimensions = candidates.stream()
                .filter(dimension -> existingModel.dimensions().stream()
                        .noneMatch(existing -> haveSameSql(
                                existing.table(),
                                existing.expression(),
                                dimension.table(),
                                dimension.expression(),
                                schema)))
                .toList();
        List<String> newNames = new ArrayList<>();
        for (DimensionDefinition dimension : dimensions) {
            if (newNames.size() < MAX_DIMENSION_NAMES && names.claimName(dimension.name())) {
                newNames.add(dimension.name());
            }
        }
        return dimensions.stream()
                .filter(dimension -> newNames.contains(dimension.name()))
                .toList();
    }

    private static boolean haveSameSql(
            String leftTable, String leftSql, String rightTable, String rightSql, Schema schema) {
        return MetricCatalog.normalizeName(leftSql).equals(MetricCatalog.normalizeName(rightSql))
                && schema.findTablesByDeclaredName(leftTable).equals(schema.findTablesByDeclaredName(rightTable));
    }

    private SemanticModel refineTerms(
            SemanticModel draft, List<ExaminedTable> metricTables, List<ExaminedTable> tables) {
        if (languageModel.isEmpty() || draft.equals(SemanticModel.NONE)) {
            return draft;
        }
        List<Table> promptTables = Stream.concat(
                        metricTables.stream(), tables.stream().filter(ExaminedTable::referenced))
                .map(ExaminedTable::table)
                .distinct()
                .limit(maxPromptTables)
                .toList();
        names.registerModel(draft);
        return new ProposalRefiner(names, notes::add)
                .refineTerms(
                        draft, source.describeTables(existingModel, promptTables), languageModel.get(), phaseTimeout);
    }

    /// Adds to `entries` each of `terms` that resolves and runs with `entries` applied.
    private void addVerifiedTerms(List<ProposedEntry> entries, List<SemanticEntry> terms, Schema schema) {
        SemanticModel model =
                combineWithExisting(Stream.concat(entries.stream().map(ProposedEntry::entry), terms.stream()));
        MetricCatalog catalog = MetricCatalog.of(model, schema);
        var calculator =
                new FigureCalculator(new ProposalProbeRunner(source, model, new Deadline(phaseTimeout)), schema);
        for (SemanticEntry term : terms) {
            boolean isRatio = term.getModel().metrics().stream()
                    .anyMatch(metric -> metric.calculation() instanceof FormulaCalculation);
            // A ratio follows its inputs, and is invalid if one of them was left out.
            MetricCatalog termCatalog = isRatio
                    ? MetricCatalog.of(
                            combineWithExisting(
                                    Stream.concat(entries.stream().map(ProposedEntry::entry), Stream.of(term))),
                            schema)
                    : catalog;
            switch (computeFigure(term, termCatalog, calculator)) {
                case ComputedFigure(String text) -> entries.add(new ProposedEntry(term, text));
                case RejectedFigure(String cause) -> addOmissionNote(term, cause);
                case EmptyFigure _ when isRatio -> addOmissionNote(term, "It has no value.");
                case TimedOutFigure _ when isRatio -> addOmissionNote(term, "Its query did not finish.");
                case EmptyFigure _ -> entries.add(new ProposedEntry(term, "No data."));
                case TimedOutFigure _ -> entries.add(new ProposedEntry(term, FigureCalculator.NO_FIGURE));
            }
        }
    }

    private static FigureResult computeFigure(SemanticEntry term, MetricCatalog catalog, FigureCalculator calculator) {
        return catalog.getProblems().stream()
                .filter(problem -> problem.name().equals(term.name()))
                .<FigureResult>map(problem -> new RejectedFigure(problem.cause()))
                .findFirst()
                .orElseGet(() -> term.kind() == SemanticEntryKind.METRIC
                        ? calculator.computeMetricFigure(
                                catalog.findMetric(term.name()).orElseThrow())
                        : calculator.computeDimensionFigure(
                                term.getModel().dimensions().getFirst()));
    }

    private void addOmissionNote(SemanticEntry term, String cause) {
        notes.add("The %s %s was left out. %s"
                .formatted(term.kind().getNoun(), TextFormatter.quoteText(term.name()), cause));
    }

    private SemanticModel combineWithExisting(Stream<SemanticEntry> entries) {
        List<SemanticEntry> existingEntries =
                SemanticEntryConverter.splitKnowledge(KnowledgeBase.NONE.withSemanticModel(existingModel));
        return SemanticEntryConverter.combineEntries(
                        Stream.concat(existingEntries.stream(), entries).toList())
                .getSemanticModel();
    }
}
