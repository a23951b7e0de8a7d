package dev.tabletalk.core.proposal;

import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TablePreference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Selects a bounded number of tables to examine, most important first, without running a query.
final class ProposalTableSelector {
    private static final int MAX_RANKED_TABLES = 40;
    private static final int MAX_TABLES_WITH_PARENTS = 80;
    private static final Pattern STAGING_NAME = Pattern.compile("(raw|staging|stg|src|landing|bronze|tmp|int)( .*)?");
    private static final Pattern MART_NAME = Pattern.compile("(fct|fact|dim|mart) .*");
    private static final Pattern INFRASTRUCTURE_WORD = SchemaVocabulary.compileWords(
            "migrations?|flyway|databasechangelog|alembic|django|audit|logs?|cache|tokens?|locks?|settings?|config");

    private final Schema schema;
    private final Map<TableName, Long> referenceCounts;

    ProposalTableSelector(Schema schema) {
        this.schema = schema;
        referenceCounts = schema.getVisibleTables().stream()
                .flatMap(table -> table.foreignKeys().stream()
                        .map(ForeignKey::target)
                        .filter(target -> !target.equals(table.name())))
                .collect(Collectors.groupingBy(target -> target, Collectors.counting()));
    }

    boolean isReferenced(Table table) {
        return referenceCounts.containsKey(table.name());
    }

    /// Returns the top-ranked tables, followed by those that they refer to, whose filters and
    /// dimensions apply to them.
    List<Table> selectTables() {
        List<Table> tables = new ArrayList<>(listCandidates().stream()
                .sorted(Comparator.comparingDouble(this::computeScore)
                        .reversed()
                        .thenComparing(table -> table.name().toString()))
                .limit(MAX_RANKED_TABLES)
                .toList());
        for (int index = 0; index < tables.size(); index++) {
            for (ForeignKey key : tables.get(index).foreignKeys()) {
                schema.findTable(key.target())
                        .filter(parent -> !parent.isHidden() && !tables.contains(parent))
                        .filter(_ -> tables.size() < MAX_TABLES_WITH_PARENTS)
                        .ifPresent(tables::add);
            }
        }
        return List.copyOf(tables);
    }

    /// Leaves out staging tables and report views, which repeat the data of other tables, unless the
    /// schema has little else.
    private List<Table> listCandidates() {
        List<Table> tables = schema.getVisibleTables().stream()
                .filter(table -> table.partitionOf().isEmpty()
                        && schema.getTablePreference(table.name()) != TablePreference.DEPRECATED
                        && !SchemaVocabulary.hasWord(table.name().name(), INFRASTRUCTURE_WORD))
                .toList();
        List<Table> curated = tables.stream().allMatch(this::isStaging)
                ? tables
                : tables.stream().filter(table -> !isStaging(table)).toList();
        List<Table> withoutReports = curated.stream()
                .filter(table -> table.kind() == TableKind.TABLE || isPreferred(table))
                .toList();
        return withoutReports.size() * 3 < curated.size() ? curated : withoutReports;
    }

    private boolean isStaging(Table table) {
        return schema.getTablePreference(table.name()) == TablePreference.STAGING
                || Stream.of(table.name().schema(), table.name().name())
                        .map(SchemaVocabulary::formatWords)
                        .anyMatch(STAGING_NAME.asMatchPredicate());
    }

    private boolean isPreferred(Table table) {
        return schema.getTablePreference(table.name()) == TablePreference.PREFERRED
                || MART_NAME
                        .matcher(SchemaVocabulary.formatWords(table.name().name()))
                        .matches();
    }

    private double computeScore(Table table) {
        boolean hasAmount =
                table.getVisibleColumns().stream().anyMatch(column -> MeasureProposer.isAmount(table, column));
        long keyCount = referenceCounts.getOrDefault(table.name(), 0L)
                + table.foreignKeys().size();
        return Math.log10(1.0 + Math.max(0, table.estimatedRows().orElse(0)))
                + 2 * Math.log1p((double) keyCount)
                + (hasAmount ? 3 : 0)
                + (TableRole.hasBusinessNoun(table) ? 2 : 0)
                + (isPreferred(table) ? 3 : 0);
    }
}
