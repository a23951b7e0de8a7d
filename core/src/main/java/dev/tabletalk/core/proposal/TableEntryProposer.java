package dev.tabletalk.core.proposal;

import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.proposal.KnowledgeProposal.ProposedEntry;
import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.query.facts.TableFact.DeprecatedTable;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.SemanticEntryConverter;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Proposes table filters and deprecations, with the row counts that they concern.
final class TableEntryProposer {
    private static final int MAX_LISTED_TABLES = 5;

    private final Schema schema;
    private final ProposalProbeRunner probeRunner;
    private final Consumer<String> noteSink;

    TableEntryProposer(Schema schema, ProposalProbeRunner probeRunner, Consumer<String> noteSink) {
        this.schema = schema;
        this.probeRunner = probeRunner;
        this.noteSink = noteSink;
    }

    List<ProposedEntry> proposeEntries(List<ExaminedTable> tables) {
        return Stream.concat(
                        tables.stream()
                                .filter(table -> !table.isDeprecated())
                                .flatMap(table -> proposeFilter(table).stream()),
                        tables.stream().filter(ExaminedTable::isDeprecated).map(this::proposeDeprecation))
                .toList();
    }

    private Optional<ProposedEntry> proposeFilter(ExaminedTable table) {
        List<RowFlag> flags = table.streamFlags(RowFlagKind.DELETED, RowFlagKind.TEST, RowFlagKind.EXCLUDED)
                .filter(RowFlag::certain)
                .toList();
        if (flags.isEmpty()
                || schema.getTableFilters().stream()
                        .anyMatch(filter -> filter.table().equals(table.getName()))) {
            return Optional.empty();
        }
        String condition = ExaminedTable.formatUnflaggedSql(flags.stream(), "", false)
                .distinct()
                .collect(Collectors.joining(" AND "));
        Optional<List<Long>> counts = countRows(table, "count(*), count(*) FILTER (WHERE " + condition + ")");
        if (counts.filter(values -> values.getFirst() > 0 && values.getLast() == 0)
                .isPresent()) {
            noteSink.accept(
                    "No filter on %s: %s would leave out every row.".formatted(table.declaredName(), condition));
            return Optional.empty();
        }
        // The sales of a deleted product still happened; those of a test account or a deleted order did not.
        boolean cascade = table.role() != TableRole.ENTITY
                || !table.referenced()
                || flags.stream().anyMatch(flag -> flag.kind() != RowFlagKind.DELETED);
        String figure = counts.map(values -> "Leaves out %s of %s."
                        .formatted(
                                TextFormatter.formatCount(values.getFirst() - values.getLast()),
                                TextFormatter.formatCount(values.getFirst(), "row")))
                .orElse(FigureCalculator.NO_FIGURE);
        return Optional.of(createEntry(
                new TableDefinition(
                        table.declaredName(),
                        "",
                        Optional.of(condition),
                        cascade,
                        TablePreference.NORMAL,
                        List.of(),
                        List.of()),
                figure + describeCascade(table, cascade)));
    }

    private String describeCascade(ExaminedTable table, boolean cascade) {
        List<String> children = schema.getVisibleTables().stream()
                .filter(child -> !child.name().equals(table.getName())
                        && child.foreignKeys().stream()
                                .anyMatch(key -> key.target().equals(table.getName())))
                .map(child -> child.name().name())
                .toList();
        return children.isEmpty()
                ? ""
                : " Their rows in %s %s."
                        .formatted(
                                TextFormatter.formatList(children, MAX_LISTED_TABLES),
                                cascade ? "are left out too" : "still count");
    }

    private ProposedEntry proposeDeprecation(ExaminedTable table) {
        String original = table.streamFacts(DeprecatedTable.class)
                .flatMap(fact -> fact.original().stream())
                .findFirst()
                .map(name -> " Looks like a copy of " + SchemaVocabulary.formatDeclaredName(name, schema) + ".")
                .orElse("");
        String figure = countRows(table, "count(*)")
                .map(counts -> TextFormatter.formatCount(counts.getFirst(), "row") + ".")
                .orElse(FigureCalculator.NO_FIGURE);
        return createEntry(
                new TableDefinition(
                        table.declaredName(),
                        "",
                        Optional.empty(),
                        true,
                        TablePreference.DEPRECATED,
                        List.of(),
                        List.of()),
                figure + original);
    }

    private Optional<List<Long>> countRows(ExaminedTable table, String countsSql) {
        return probeRunner.runSql("SELECT " + countsSql + " FROM " + SqlQuoter.quoteTableName(table.getName()))
                        instanceof QueryExecutionSuccess(ResultTable result)
                ? Optional.of(result.rows().getFirst().stream()
                        .map(cell -> Long.parseLong(Objects.requireNonNull(cell)))
                        .toList())
                : Optional.empty();
    }

    private static ProposedEntry createEntry(TableDefinition definition, String figure) {
        return new ProposedEntry(SemanticEntryConverter.splitTable(definition).getFirst(), figure);
    }
}
