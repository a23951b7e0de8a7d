package dev.tabletalk.core.retrieval;

import dev.tabletalk.core.retrieval.JoinGraph.JoinGraphEdge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// The relevance score of each table for one text.
final class TableRanking {
    private static final double NEIGHBOR_DECAY = 0.6;
    private static final double NEIGHBORHOOD_WEIGHT = 1.5;
    private static final double SEED_PROXIMITY_WEIGHT = 0.4;
    private static final int MAX_SEED_TABLES = 4;

    private final double[] scores;
    private final List<Integer> seedIndexes = new ArrayList<>();

    /// Scores `tableCount` tables.
    ///
    /// @param scoresByTerm for each search term of the text, the match score of each table
    TableRanking(List<double[]> scoresByTerm, JoinGraph joinGraph, int tableCount) {
        scores = new double[tableCount];
        double[] directScores = new double[tableCount];
        for (double[] termScores : scoresByTerm) {
            double[] neighborhoodScores = propagateScores(termScores, joinGraph);
            for (int tableIndex = 0; tableIndex < tableCount; tableIndex++) {
                directScores[tableIndex] += termScores[tableIndex];
                scores[tableIndex] += termScores[tableIndex] + NEIGHBORHOOD_WEIGHT * neighborhoodScores[tableIndex];
            }
        }
        selectSeedTables(scoresByTerm);
        double proximityBoost =
                SEED_PROXIMITY_WEIGHT * Arrays.stream(directScores).max().orElse(0);
        for (int seedIndex : seedIndexes) {
            double[] edgeWeights = new double[tableCount];
            joinGraph.getEdges(seedIndex).forEach(edge -> edgeWeights[edge.tableIndex()] = edge.weight());
            double[] twoHopWeights = propagateScores(edgeWeights, joinGraph);
            Arrays.setAll(scores, tableIndex -> scores[tableIndex] + proximityBoost * twoHopWeights[tableIndex]);
        }
        double maxScore = Arrays.stream(scores).max().orElse(0);
        Arrays.setAll(scores, tableIndex -> maxScore == 0 ? 0 : scores[tableIndex] / maxScore);
    }

    /// Returns the score of the table at `tableIndex`, from 0 (unrelated to the text) to 1 (the best match).
    double getScore(int tableIndex) {
        return scores[tableIndex];
    }

    /// Returns up to `MAX_SEED_TABLES` tables, selected greedily to cover all search terms, so that one
    /// high-scoring topic cannot displace another.
    List<Integer> getSeedIndexes() {
        return seedIndexes;
    }

    /// Returns `termScores` with each score raised to the best decayed score of an adjacent table. A table is more
    /// relevant if the tables that it joins to match the terms that it does not.
    private static double[] propagateScores(double[] termScores, JoinGraph joinGraph) {
        double[] propagatedScores = termScores.clone();
        for (int tableIndex = 0; tableIndex < termScores.length; tableIndex++) {
            double decayedScore = NEIGHBOR_DECAY * termScores[tableIndex];
            if (decayedScore > 0) {
                for (JoinGraphEdge edge : joinGraph.getEdges(tableIndex)) {
                    propagatedScores[edge.tableIndex()] =
                            Math.max(propagatedScores[edge.tableIndex()], decayedScore * edge.weight());
                }
            }
        }
        return propagatedScores;
    }

    private void selectSeedTables(List<double[]> scoresByTerm) {
        while (seedIndexes.size() < MAX_SEED_TABLES) {
            double[] gains = new double[scores.length];
            for (double[] termScores : scoresByTerm) {
                double coveredScore = seedIndexes.stream()
                        .mapToDouble(seedIndex -> termScores[seedIndex])
                        .max()
                        .orElse(0);
                for (int tableIndex = 0; tableIndex < gains.length; tableIndex++) {
                    if (termScores[tableIndex] > coveredScore) {
                        gains[tableIndex] += (termScores[tableIndex] - coveredScore) * scores[tableIndex];
                    }
                }
            }
            int bestIndex = IntStream.range(0, gains.length)
                    .reduce(
                            0,
                            (leftIndex, rightIndex) -> gains[rightIndex] > gains[leftIndex] ? rightIndex : leftIndex);
            if (gains[bestIndex] == 0) {
                return;
            }
            seedIndexes.add(bestIndex);
        }
    }
}
