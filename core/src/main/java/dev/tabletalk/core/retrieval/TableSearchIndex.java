package dev.tabletalk.core.retrieval;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.JsonKeyProfile;
import dev.tabletalk.core.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A BM25 index of the table metadata that is visible to the model. A table is identified by its index in the list
/// passed to the constructor.
final class TableSearchIndex {
    private static final double BM25_K1 = 1.2;
    private static final double TABLE_NAME_WEIGHT = 5;
    private static final double COLUMN_METADATA_WEIGHT = 0.5;
    private static final double COMPOUND_PART_WEIGHT = 0.8;
    private static final double NAME_COVERAGE_BONUS = 0.4;

    /// Length normalization by column count. It is low because a wide table is often central to its schema.
    private static final double BM25_B = 0.35;

    private record TermPosting(int tableIndex, double termWeight) {}

    private final NavigableMap<String, List<TermPosting>> postings = new TreeMap<>();
    private final List<List<String>> nameTermsByTable;

    TableSearchIndex(List<Table> tables) {
        nameTermsByTable = tables.stream()
                .map(table -> SearchTermAnalyzer.extractTerms(table.name().name()))
                .toList();
        List<Map<String, Double>> documents = buildDocuments(tables);
        for (int tableIndex = 0; tableIndex < documents.size(); tableIndex++) {
            for (Map.Entry<String, Double> term : documents.get(tableIndex).entrySet()) {
                double termWeight = term.getValue() * (BM25_K1 + 1) / (term.getValue() + BM25_K1);
                postings.computeIfAbsent(term.getKey(), _ -> new ArrayList<>())
                        .add(new TermPosting(tableIndex, termWeight));
            }
        }
    }

    NavigableSet<String> getVocabulary() {
        return postings.navigableKeySet();
    }

    /// Returns, for each search term of `text`, the match score of each table.
    List<double[]> computeScoresByTerm(String text) {
        List<ExpandedSearchTerm> expandedTerms = ExpandedSearchTerm.extractExpandedTerms(text, getVocabulary());
        Set<String> queryTerms =
                expandedTerms.stream().map(ExpandedSearchTerm::term).collect(Collectors.toSet());
        return expandedTerms.stream()
                .map(expandedTerm -> computeTermScores(expandedTerm, queryTerms))
                .toList();
    }

    private double[] computeTermScores(ExpandedSearchTerm expandedTerm, Set<String> queryTerms) {
        double[] scores = new double[nameTermsByTable.size()];
        int exactTermFrequency =
                postings.getOrDefault(expandedTerm.term(), List.of()).size();
        expandedTerm.variantWeights().forEach((variant, weight) -> {
            List<TermPosting> variantPostings = postings.getOrDefault(variant, List.of());
            // A rare synonym of a common term must not score higher than the term itself.
            int documentFrequency = Math.max(exactTermFrequency, variantPostings.size());
            double inverseDocumentFrequency =
                    Math.log(1 + (nameTermsByTable.size() - documentFrequency + 0.5) / (documentFrequency + 0.5));
            for (TermPosting posting : variantPostings) {
                List<String> nameTerms = nameTermsByTable.get(posting.tableIndex());
                double bonus = nameTerms.contains(variant)
                        ? NAME_COVERAGE_BONUS * computeNameCoverage(nameTerms, queryTerms)
                        : 0;
                scores[posting.tableIndex()] = Math.max(
                        scores[posting.tableIndex()],
                        weight * inverseDocumentFrequency * posting.termWeight() * (1 + bonus));
            }
        });
        return scores;
    }

    private static double computeNameCoverage(List<String> nameTerms, Set<String> queryTerms) {
        return nameTerms.stream().filter(queryTerms::contains).count() / (double) nameTerms.size();
    }

    /// Returns the weighted term frequencies of each of `tables`.
    private static List<Map<String, Double>> buildDocuments(List<Table> tables) {
        double meanColumnCount = tables.stream()
                .mapToInt(table -> table.columns().size())
                .average()
                .orElse(1);
        // Column names repeat from table to table, so each text is analysed once.
        Map<String, List<String>> termsByText = new HashMap<>();
        List<Map<String, Double>> documents = new ArrayList<>();
        for (Table table : tables) {
            Map<String, Double> termFrequencies = new HashMap<>();
            collectWeightedTexts(table, meanColumnCount)
                    .forEach((text, weight) -> termsByText
                            .computeIfAbsent(text, TableSearchIndex::extractTermsAndBigrams)
                            .forEach(term -> termFrequencies.merge(term, weight, Double::sum)));
            documents.add(termFrequencies);
        }
        var splitter = new CompoundWordSplitter(
                termsByText.values().stream().flatMap(List::stream).collect(Collectors.toSet()));
        Map<String, List<String>> partsByTerm = new HashMap<>();
        for (Map<String, Double> termFrequencies : documents) {
            new HashMap<>(termFrequencies)
                    .forEach((term, count) -> partsByTerm
                            .computeIfAbsent(term, splitter::splitCompound)
                            .forEach(part -> termFrequencies.merge(part, count * COMPOUND_PART_WEIGHT, Double::sum)));
        }
        return documents;
    }

    private static List<String> extractTermsAndBigrams(String text) {
        List<String> terms = SearchTermAnalyzer.extractTerms(text);
        return Stream.concat(terms.stream(), SearchTermAnalyzer.createBigrams(terms).stream())
                .toList();
    }

    private static Map<String, Double> collectWeightedTexts(Table table, double meanColumnCount) {
        double columnWeight = 1 / (1 - BM25_B + BM25_B * table.columns().size() / meanColumnCount);
        Map<String, Double> weightByText = new HashMap<>();
        weightByText.put(table.name().name(), TABLE_NAME_WEIGHT);
        weightByText.merge(table.name().schema(), 1.0, Double::sum);
        table.comment().ifPresent(comment -> weightByText.merge(comment, 1.0, Double::sum));
        for (Column column : table.getVisibleColumns()) {
            weightByText.merge(column.name(), columnWeight, Double::sum);
            Stream.concat(column.comment().stream(), getProfiledValues(column).stream())
                    .forEach(metadata ->
                            weightByText.merge(metadata, columnWeight * COLUMN_METADATA_WEIGHT, Double::sum));
        }
        return weightByText;
    }

    private static List<String> getProfiledValues(Column column) {
        return switch (column.values()) {
            case CategoricalValueProfile categories -> categories.values();
            case JsonKeyProfile json -> json.keys();
            default -> List.of();
        };
    }
}
