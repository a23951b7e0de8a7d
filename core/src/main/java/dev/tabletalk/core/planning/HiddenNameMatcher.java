package dev.tabletalk.core.planning;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.retrieval.SearchTermAnalyzer;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.HiddenDataProblemFactory;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/// Detects questions that mention a hidden table or column. A hidden name is sent to the model only if the user's own
/// words match it, which is enough to stop the model from substituting another column.
public final class HiddenNameMatcher {
    private static final int MAX_MATCHES = 5;
    private static final Set<String> GENERIC_TERMS =
            Set.copyOf(SearchTermAnalyzer.extractTerms("id name number no date hash code address value"));

    /// A hidden table or column, with the reason why it is hidden.
    public record HiddenSchemaObjectName(String name, Problem problem) {}

    private final Map<HiddenSchemaObjectName, Set<String>> hiddenTables = new LinkedHashMap<>();
    private final Map<TableName, Map<HiddenSchemaObjectName, Set<String>>> hiddenColumns = new ConcurrentHashMap<>();

    public HiddenNameMatcher(Schema schema) {
        schema.getAllTables().stream()
                .filter(Table::isHidden)
                .forEach(table -> hiddenTables.put(
                        new HiddenSchemaObjectName(
                                table.name().name(), HiddenDataProblemFactory.createTableProblem(table)),
                        Set.copyOf(SearchTermAnalyzer.extractTerms(table.name().name()))));
    }

    /// Returns the hidden tables, and the hidden columns of `tables`, that `text` mentions.
    public List<HiddenSchemaObjectName> findMentionedNames(String text, List<Table> tables) {
        Set<String> words = Set.copyOf(SearchTermAnalyzer.extractTerms(text + " " + text.replace("-", "")));
        return Stream.concat(
                        tables.stream()
                                .map(table ->
                                        hiddenColumns.computeIfAbsent(table.name(), _ -> indexHiddenColumns(table))),
                        Stream.of(hiddenTables))
                .flatMap(names -> names.entrySet().stream())
                .filter(name -> !name.getValue().isEmpty() && words.containsAll(name.getValue()))
                .map(Map.Entry::getKey)
                .limit(MAX_MATCHES)
                .toList();
    }

    /// Maps each hidden column of `table` to its distinctive terms, such as "phone" for
    /// `customers.customer_phone_number`.
    private static Map<HiddenSchemaObjectName, Set<String>> indexHiddenColumns(Table table) {
        Map<HiddenSchemaObjectName, Set<String>> columns = new LinkedHashMap<>();
        table.columns().stream().filter(Column::isHidden).forEach(column -> {
            List<String> terms = SearchTermAnalyzer.extractTerms(column.name());
            Set<String> distinctiveTerms = new HashSet<>(terms);
            distinctiveTerms.removeAll(GENERIC_TERMS);
            SearchTermAnalyzer.extractTerms(table.name().name()).forEach(distinctiveTerms::remove);
            columns.put(
                    new HiddenSchemaObjectName(
                            table.name().name() + "." + column.name(),
                            HiddenDataProblemFactory.createColumnProblem(table, column)),
                    distinctiveTerms.isEmpty() ? Set.copyOf(terms) : distinctiveTerms);
        });
        return columns;
    }
}
