package dev.tabletalk.core.retrieval;

import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Selects the tables that are relevant to a question.
public final class TableRetriever {
    private static final double CONTEXT_WEIGHT = 0.6;
    private static final double COPY_WEIGHT = 0.6;
    private static final double PREFERRED_WEIGHT = 1.3;
    private static final double DEPRECATED_WEIGHT = 0.3;
    private static final Pattern TABLE_REFERENCE_PATTERN =
            Pattern.compile("(?i)\\b(?:from|join)\\s+(?:(\"[^\"]+\"|[\\p{L}\\w$]+)\\.)?(\"[^\"]+\"|[\\p{L}\\w$]+)");

    private final List<Table> tables;
    private final TableSearchIndex searchIndex;
    private final JoinGraph joinGraph;
    private final double[] priorWeights;

    public TableRetriever(Schema schema) {
        tables = schema.getVisibleTables();
        searchIndex = new TableSearchIndex(tables);
        joinGraph = new JoinGraph(tables);
        priorWeights = tables.stream()
                .mapToDouble(table -> computePriorWeight(table, schema))
                .toArray();
    }

    /// Returns how likely `table` is to be the right source, whatever the question.
    private static double computePriorWeight(Table table, Schema schema) {
        return switch (schema.getTablePreference(table.name())) {
            case PREFERRED -> PREFERRED_WEIGHT;
            case NORMAL -> TableCopyDetector.isTableCopy(table, schema) ? COPY_WEIGHT : 1;
            case STAGING -> COPY_WEIGHT;
            case DEPRECATED -> DEPRECATED_WEIGHT;
        };
    }

    /// Returns at most `limit` visible tables for `question`, most relevant first. If the schema has no more than
    /// `limit`, returns all of them in schema order.
    ///
    /// @param context the thread's earlier questions and SQL, and the definitions that apply
    public List<Table> retrieveTables(String question, List<String> context, int limit) {
        if (tables.size() <= limit) {
            return tables;
        }
        String contextText = String.join("\n", context);
        TableRanking questionRanking = rankTables(question);
        TableRanking contextRanking = rankTables(contextText);
        double[] scores = new double[tables.size()];
        Arrays.setAll(
                scores,
                tableIndex ->
                        (questionRanking.getScore(tableIndex) + CONTEXT_WEIGHT * contextRanking.getScore(tableIndex))
                                * priorWeights[tableIndex]);
        // Ties, as when nothing matches, are broken in favor of the tables with the most joins.
        Comparator<Integer> byDescendingScore = Comparator.<Integer>comparingDouble(tableIndex -> scores[tableIndex])
                .thenComparingInt(tableIndex -> joinGraph.getEdges(tableIndex).size())
                .reversed();

        Set<Integer> selectedIndexes = new LinkedHashSet<>();
        List<Integer> contextTableIndexes = findReferencedTableIndexes(contextText).stream()
                .sorted(byDescendingScore)
                .limit(limit / 2)
                .toList();
        for (List<Integer> seedIndexes :
                List.of(questionRanking.getSeedIndexes(), contextTableIndexes, contextRanking.getSeedIndexes())) {
            for (int seedIndex : seedIndexes) {
                if (!selectedIndexes.contains(seedIndex)) {
                    List<Integer> joinPath = selectedIndexes.isEmpty()
                            ? List.of()
                            : joinGraph.findShortestPath(seedIndex, selectedIndexes, byDescendingScore);
                    selectedIndexes.add(seedIndex);
                    selectedIndexes.addAll(joinPath);
                }
            }
        }
        return Stream.concat(
                        selectedIndexes.stream(),
                        findTopCandidates(scores, limit).sorted(byDescendingScore))
                .distinct()
                .limit(limit)
                .map(tables::get)
                .toList();
    }

    /// Returns the indexes whose score is among the `limit` highest `scores`, which avoids sorting thousands of
    /// tables.
    private static Stream<Integer> findTopCandidates(double[] scores, int limit) {
        PriorityQueue<Double> topScores = new PriorityQueue<>(Collections.nCopies(limit, 0.0));
        for (double score : scores) {
            if (score > topScores.element()) {
                topScores.remove();
                topScores.add(score);
            }
        }
        double minScore = topScores.element();
        return IntStream.range(0, scores.length)
                .filter(tableIndex -> scores[tableIndex] >= minScore)
                .boxed();
    }

    private TableRanking rankTables(String text) {
        return new TableRanking(searchIndex.computeScoresByTerm(text), joinGraph, tables.size());
    }

    /// Returns the indexes of the tables that SQL in `contextText` references. A follow-up such as "and last
    /// year?" needs them without naming them.
    private List<Integer> findReferencedTableIndexes(String contextText) {
        Set<TableName> referencedNames = TABLE_REFERENCE_PATTERN
                .matcher(contextText)
                .results()
                .map(match -> new TableName(
                        match.group(1) == null ? "" : normalizeIdentifier(match.group(1)),
                        normalizeIdentifier(match.group(2))))
                .collect(Collectors.toSet());
        return IntStream.range(0, tables.size())
                .filter(tableIndex -> {
                    TableName name = tables.get(tableIndex).name();
                    return referencedNames.contains(name) || referencedNames.contains(new TableName("", name.name()));
                })
                .boxed()
                .toList();
    }

    private static String normalizeIdentifier(String name) {
        return name.startsWith("\"") ? name.substring(1, name.length() - 1) : name.toLowerCase(Locale.ROOT);
    }
}
