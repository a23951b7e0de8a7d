package dev.tabletalk.core.profiling;

import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.masking.SensitiveTextMasker;
import dev.tabletalk.core.profiling.CatalogRelation.ViewMetadata;
import dev.tabletalk.core.profiling.KeyMaskResolver.KeyMaskTarget;
import dev.tabletalk.core.profiling.KeyValueColumn.KeyValueMatchStrength;
import dev.tabletalk.core.profiling.SensitiveContentSqlBuilder.SensitiveContentCategory;
import dev.tabletalk.core.profiling.SensitiveContentSqlBuilder.SensitiveContentPredicate;
import dev.tabletalk.core.schema.AttributeKeyLocation.JsonDocumentKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyMask;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnMaskingRules;
import dev.tabletalk.core.schema.ColumnValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.JsonKeyProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.UnknownValueProfile;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.SensitiveValueFormat;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Builds a schema from one catalog snapshot: hides columns by name, samples the rest, hides columns by content, and
/// infers foreign keys.
final class SchemaProfileBuilder {
    /// The results that a later build can reuse.
    ///
    /// @param samples keyed by [TableSamplingQuery#buildCacheKey], so that a sample is reused only for the same
    ///     table and columns
    /// @param sensitiveContent kept for the lifetime of the process, because the next sample may miss the
    ///     sensitive rows
    /// @param hiddenKeys kept for the same reason
    record SamplingCache(
            Map<String, TableSample> samples,
            Set<LineageNode> sensitiveContent,
            Map<KeyMaskTarget, Set<String>> hiddenKeys) {
        static final SamplingCache EMPTY = new SamplingCache(Map.of(), Set.of(), Map.of());

        SamplingCache withoutSamples() {
            return new SamplingCache(Map.of(), sensitiveContent, hiddenKeys);
        }
    }

    /// A schema and the fingerprint of the catalog that it was built from.
    ///
    /// @param hasUnclassifiedJson whether a JSON column had no sampled keys to classify it by
    record SchemaProfile(String fingerprint, Schema schema, SamplingCache samplingCache, boolean hasUnclassifiedJson) {
        SchemaProfile withSchema(Schema equivalentSchema) {
            return new SchemaProfile(fingerprint, equivalentSchema, samplingCache, hasUnclassifiedJson);
        }
    }

    private static final Pattern KEY_COLUMN_NAME = Pattern.compile("(?:^|_)(?:id|key|code|no|number)$");

    private final DatabaseCatalog catalog;
    private final SamplingLevel samplingLevel;
    private final DataLineage lineage;
    private final VisibilityResolver visibilityResolver;
    private final MaskingExemptionResolver exemptionResolver;
    private final KeyValueColumnFinder keyValueColumnFinder;
    private final Set<LineageNode> personalNameNodes;
    private final Set<LineageNode> privateValueNodes;
    private final Set<LineageNode> unknownCostNodes;
    private final Set<LineageNode> derivedFromUnreadableTables;

    SchemaProfileBuilder(DatabaseCatalog catalog, DataAccessPolicy policy) {
        this.catalog = catalog;
        samplingLevel = policy.sampling();
        lineage = new DataLineage(catalog);
        visibilityResolver = new VisibilityResolver(catalog, lineage, policy);
        exemptionResolver = new MaskingExemptionResolver(catalog, lineage, visibilityResolver.getAllowedNodes());
        keyValueColumnFinder = new KeyValueColumnFinder(catalog);
        personalNameNodes = lineage.findDownstreamNodes(findPersonalNameColumns(), Set.of());
        privateValueNodes = lineage.findDownstreamNodes(findPrivateColumns(), Set.of());
        unknownCostNodes =
                findNodesDownstreamOfTables(relation -> relation.table().kind() == TableKind.FOREIGN_TABLE
                        || relation.view()
                                .filter(viewMetadata ->
                                        !viewMetadata.calledRoutines().isEmpty())
                                .isPresent());
        derivedFromUnreadableTables = findNodesDownstreamOfTables(relation -> !relation.isReadable());
    }

    SchemaProfile buildProfile(ReadOnlyDatabase database, SamplingCache previousCache) throws SQLException {
        visibilityResolver.hideSensitiveContent(previousCache.sensitiveContent());
        List<TableSamplingQuery> queries = catalog.getRelations().stream()
                .filter(CatalogRelation::isReadable)
                .map(this::createSampleQuery)
                .filter(query ->
                        !query.getGoals().isEmpty() || !query.getKeyedColumns().isEmpty())
                .toList();
        Map<TableName, TableSample> samples = collectSamples(database, queries, previousCache);

        Set<LineageNode> sensitiveContent = new HashSet<>(previousCache.sensitiveContent());
        sensitiveContent.addAll(findColumnsByContent(samples, SensitiveContentCategory.SENSITIVE));
        findColumnsByContent(samples, SensitiveContentCategory.NUMERIC_IDENTIFIER)
                .forEach(exemptionResolver::markNumericIdentifier);
        Set<LineageNode> unconfirmedNodes =
                new HashSet<>(visibilityResolver.getHarmlessValuePatterns().keySet());
        unconfirmedNodes.removeAll(findColumnsByContent(samples, SensitiveContentCategory.CONFIRMED_HARMLESS));
        visibilityResolver.markNodesHiddenByDefault(unconfirmedNodes);
        visibilityResolver.hideSensitiveContent(sensitiveContent);
        visibilityResolver.hideSensitiveContent(findUninspectedKeyedColumns(queries, samples));
        var maskResolver = new KeyMaskResolver(catalog, lineage, visibilityResolver, previousCache.hiddenKeys());
        queries.forEach(query -> maskResolver.applySample(
                query, samples.getOrDefault(query.getRelation().getName(), TableSample.EMPTY)));

        Map<String, TableSample> samplesByCacheKey = queries.stream()
                .filter(query -> samples.containsKey(query.getRelation().getName()))
                .collect(Collectors.toMap(
                        TableSamplingQuery::buildCacheKey,
                        query -> samples.get(query.getRelation().getName())));
        boolean hasUnclassifiedJson = queries.stream()
                .anyMatch(query -> query.hasJsonColumnWithoutKeys(
                        samples.get(query.getRelation().getName())));
        return new SchemaProfile(
                catalog.getFingerprint(),
                buildSchema(samples, maskResolver),
                new SamplingCache(samplesByCacheKey, sensitiveContent, maskResolver.getHiddenKeys()),
                hasUnclassifiedJson);
    }

    private TableSamplingQuery createSampleQuery(CatalogRelation relation) {
        Table table = visibilityResolver.applyVisibility(relation.table());
        var formatResolver = new ContextualFormatResolver(table, catalog.getTableSubject(table));
        Map<Column, ColumnSamplingMode> goals = chooseSamplingGoals(table);
        List<Column> valueColumns =
                table.partitionOf().isEmpty() ? table.getVisibleColumns() : List.copyOf(goals.keySet());
        Map<Column, SensitiveContentPredicate> contentTests = new LinkedHashMap<>();
        goals.forEach(
                (column, goal) -> createContentTest(table, column, goal, formatResolver.findSensitivePattern(column))
                        .ifPresent(test -> contentTests.put(column, test)));
        return new TableSamplingQuery(
                relation, goals, keyValueColumnFinder.findKeyedColumns(relation.table(), valueColumns), contentTests);
    }

    private Optional<SensitiveContentPredicate> createContentTest(
            Table table, Column column, ColumnSamplingMode goal, Optional<String> sensitivePattern) {
        Optional<String> harmlessPattern = findHarmlessValuePattern(table, column);
        if (goal.readsText() && column.type().family().canContainText()) {
            return Optional.of(new SensitiveContentPredicate(
                    exemptionResolver.resolveExemptions(LineageNode.ofColumn(table.name(), column.name())),
                    sensitivePattern,
                    harmlessPattern));
        }
        return ColumnSamplingMode.isLongIntegerColumn(column)
                        || harmlessPattern.isPresent()
                        || sensitivePattern.isPresent()
                ? Optional.of(new SensitiveContentPredicate(
                        EnumSet.complementOf(EnumSet.of(SensitiveValueFormat.PAYMENT_CARD)),
                        sensitivePattern,
                        harmlessPattern))
                : Optional.empty();
    }

    private Optional<String> findHarmlessValuePattern(Table table, Column column) {
        return Optional.ofNullable(
                visibilityResolver.getHarmlessValuePatterns().get(LineageNode.ofColumn(table.name(), column.name())));
    }

    private static Set<LineageNode> findColumnsByContent(
            Map<TableName, TableSample> samples, SensitiveContentCategory sensitiveContentCategory) {
        Set<LineageNode> nodes = new HashSet<>();
        samples.forEach((table, sample) -> sample.contentClasses().forEach((column, sampledClass) -> {
            if (sampledClass == sensitiveContentCategory) {
                nodes.add(LineageNode.ofColumn(table, column));
            }
        }));
        return nodes;
    }

    private static boolean isKeyColumn(Table table, Column column) {
        return table.primaryKey().contains(column.name())
                || KEY_COLUMN_NAME
                        .matcher(IdentifierNormalizer.toSnakeCase(column.name()))
                        .find();
    }

    /// Returns the sampling goal of each visible column of `table`. A partition is sampled through its parent,
    /// except for JSON columns that are hidden in the parent and would otherwise not be inspected.
    private Map<Column, ColumnSamplingMode> chooseSamplingGoals(Table table) {
        Optional<Table> parent = table.partitionOf()
                .flatMap(catalog::findRelation)
                .map(CatalogRelation::table)
                .map(visibilityResolver::applyVisibility);
        Map<Column, ColumnSamplingMode> goals = new LinkedHashMap<>();
        for (Column column : table.getVisibleColumns()) {
            if (parent.isEmpty()
                    || (ColumnSamplingMode.isJsonColumn(column)
                            && parent.get()
                                    .findColumn(column.name())
                                    .orElseThrow()
                                    .isHidden())) {
                chooseSamplingGoal(table, column).ifPresent(goal -> goals.put(column, goal));
            }
        }
        return goals;
    }

    /// Returns the sampling goal of `column`. Text and JSON are inspected even if `sampling` is `OFF`, because
    /// their content determines whether they are hidden.
    private Optional<ColumnSamplingMode> chooseSamplingGoal(Table table, Column column) {
        TypeFamily family = column.type().family();
        if (ColumnSamplingMode.isJsonColumn(column)) {
            return Optional.of(ColumnSamplingMode.JSON_KEYS);
        }
        if (ColumnSamplingMode.isTextArrayColumn(column)) {
            return Optional.of(ColumnSamplingMode.SENSITIVITY);
        }
        if (family == TypeFamily.TEXT) {
            boolean canListValues = samplingLevel != SamplingLevel.OFF
                    && !table.uniqueKeys().contains(List.of(column.name()))
                    && !personalNameNodes.contains(LineageNode.ofColumn(table.name(), column.name()));
            return Optional.of(canListValues ? ColumnSamplingMode.CATEGORIES : ColumnSamplingMode.SENSITIVITY);
        }
        boolean needsRange = samplingLevel != SamplingLevel.OFF
                && !isIdColumn(column)
                && (family.isNumber() || family.isDateOrTimestamp());
        if (needsRange) {
            return Optional.of(ColumnSamplingMode.RANGE);
        }
        boolean needsContentTest = (ColumnSamplingMode.isLongIntegerColumn(column) && !isKeyColumn(table, column))
                || BusinessColumnClassifier.isAccountNumberName(IdentifierNormalizer.toSnakeCase(column.name()))
                || findHarmlessValuePattern(table, column).isPresent();
        return needsContentTest ? Optional.of(ColumnSamplingMode.SENSITIVITY) : Optional.empty();
    }

    private Map<TableName, TableSample> collectSamples(
            ReadOnlyDatabase database, List<TableSamplingQuery> queries, SamplingCache previousCache)
            throws SQLException {
        Map<TableName, TableSample> samples = new HashMap<>();
        List<TableSamplingQuery> uncachedQueries = new ArrayList<>();
        for (TableSamplingQuery query : queries) {
            TableSample cachedSample = previousCache.samples().get(query.buildCacheKey());
            if (cachedSample != null) {
                samples.put(query.getRelation().getName(), cachedSample);
            } else if (hasPredictableCost(query.getRelation())) {
                uncachedQueries.add(query);
            }
        }
        if (!uncachedQueries.isEmpty()) {
            int columnCount =
                    queries.stream().mapToInt(query -> query.getGoals().size()).sum();
            samples.putAll(new TableSampler(database, catalog, columnCount).sampleTables(uncachedQueries));
        }
        return samples;
    }

    /// Returns false if reading `relation` involves a foreign table or a user-defined function, whose cost the
    /// planner cannot estimate.
    private boolean hasPredictableCost(CatalogRelation relation) {
        if (relation.table().kind() == TableKind.MATERIALIZED_VIEW) {
            return true;
        }
        return !unknownCostNodes.contains(LineageNode.ofTable(relation.getName()));
    }

    /// Returns the JSON and value columns that could not be sampled, which may contain any data. A view's are
    /// excluded if all its tables are readable, because their samples cover it.
    private Set<LineageNode> findUninspectedKeyedColumns(
            List<TableSamplingQuery> queries, Map<TableName, TableSample> samples) {
        Set<LineageNode> nodes = new HashSet<>();
        for (TableSamplingQuery query : queries) {
            TableName name = query.getRelation().getName();
            boolean coveredByTableSamples = query.getRelation().table().kind() == TableKind.VIEW
                    && !derivedFromUnreadableTables.contains(LineageNode.ofTable(name));
            if (!samples.containsKey(name) && !coveredByTableSamples) {
                query.getKeyedColumns().stream()
                        .filter(column -> column.location() instanceof JsonDocumentKeyLocation
                                || column.evidence() == KeyValueMatchStrength.CERTAIN)
                        .forEach(column -> nodes.add(LineageNode.ofColumn(name, column.name())));
            }
        }
        return nodes;
    }

    private Schema buildSchema(Map<TableName, TableSample> samples, KeyMaskResolver maskResolver) {
        List<Table> tables = new ArrayList<>();
        Map<TableName, String> definitions = new HashMap<>();
        for (CatalogRelation relation : catalog.getRelations()) {
            if (relation.isReadable()) {
                tables.add(applySampledValues(
                        applyMasking(visibilityResolver.applyVisibility(relation.table()), maskResolver),
                        samples.getOrDefault(relation.getName(), TableSample.EMPTY)));
                relation.view()
                        .flatMap(ViewMetadata::definition)
                        .ifPresent(definition -> definitions.put(relation.getName(), definition));
            }
        }
        var keyInferrer = new ForeignKeyInferrer(tables);
        var pseudonymizer = new JoinKeyPseudonymizer(tables, visibilityResolver);
        return new Schema(
                catalog.getNamespace(),
                tables.stream()
                        .map(keyInferrer::addInferredForeignKeys)
                        .map(pseudonymizer::pseudonymizeJoinKeys)
                        .toList(),
                definitions,
                catalog.getRelations().stream()
                        .filter(relation -> !relation.rowSecuredSources().isEmpty())
                        .collect(Collectors.toMap(CatalogRelation::getName, CatalogRelation::rowSecuredSources)));
    }

    private Table applyMasking(Table table, KeyMaskResolver maskResolver) {
        List<Column> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            LineageNode node = LineageNode.ofColumn(table.name(), column.name());
            columns.add(column.withMasking(
                    new ColumnMaskingRules(exemptionResolver.resolveExemptions(node), maskResolver.getMasks(node))));
        }
        return table.withVisibilityAndColumns(table.visibility(), List.copyOf(columns));
    }

    private Table applySampledValues(Table table, TableSample sample) {
        var safeSamplingAllowList = new SafeSamplingAllowList(table, catalog.getTableSubject(table));
        List<Column> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            ColumnValueProfile values = removeMaskedValues(column, resolveStoredValues(table, column, sample));
            boolean allowed = samplingLevel == SamplingLevel.FULL
                    || (!privateValueNodes.contains(LineageNode.ofColumn(table.name(), column.name()))
                            && safeSamplingAllowList.allowsSendingValues(column, values));
            columns.add(
                    column.withVisibilityAndValues(column.visibility(), allowed ? values : new UnknownValueProfile()));
        }
        return table.withVisibilityAndColumns(table.visibility(), List.copyOf(columns));
    }

    /// Samples are taken without masks, so a masked column keeps only the names of its harmless JSON keys.
    private static ColumnValueProfile removeMaskedValues(Column column, ColumnValueProfile values) {
        List<AttributeKeyMask> masks = column.masking().keyMasks();
        if (masks.isEmpty()) {
            return values;
        }
        List<String> harmlessKeys = values instanceof JsonKeyProfile(List<String> keys)
                ? keys.stream()
                        .filter(key -> masks.stream().noneMatch(mask -> mask.hidesKey(key)))
                        .toList()
                : List.of();
        return harmlessKeys.isEmpty() ? new UnknownValueProfile() : new JsonKeyProfile(harmlessKeys);
    }

    private ColumnValueProfile resolveStoredValues(Table table, Column column, TableSample sample) {
        if (samplingLevel == SamplingLevel.OFF) {
            return new UnknownValueProfile();
        }
        ColumnValueProfile sampledValues = sample.values().get(column.name());
        if (sampledValues instanceof CategoricalValueProfile(List<String> values)) {
            boolean canListValues = !values.isEmpty()
                    && ColumnSampleSummarizer.areWithinLengthLimit(values)
                    && !PersonalNameDetector.containsPersonalNames(table, column, values)
                    && values.stream()
                            .noneMatch(value -> SensitiveTextMasker.containsSensitiveValue(
                                    value, column.masking().exemptFormats()));
            return canListValues
                    ? new CategoricalValueProfile(values.stream().sorted().toList())
                    : new UnknownValueProfile();
        }
        return sampledValues == null ? column.values() : sampledValues;
    }

    /// Returns the private columns of all relations.
    private Set<LineageNode> findPrivateColumns() {
        Set<LineageNode> nodes = new HashSet<>();
        for (CatalogRelation relation : catalog.getRelations()) {
            var safeSamplingAllowList =
                    new SafeSamplingAllowList(relation.table(), catalog.getTableSubject(relation.table()));
            relation.table().columns().stream()
                    .filter(safeSamplingAllowList::isPrivateColumn)
                    .forEach(column -> nodes.add(LineageNode.ofColumn(relation.getName(), column.name())));
        }
        return nodes;
    }

    private Set<LineageNode> findPersonalNameColumns() {
        return catalog.getRelations().stream()
                .map(CatalogRelation::table)
                .flatMap(table -> table.columns().stream()
                        .filter(column -> column.type().family() == TypeFamily.TEXT
                                && PersonalNameDetector.isPersonalNameColumn(table, column))
                        .map(column -> LineageNode.ofColumn(table.name(), column.name())))
                .collect(Collectors.toSet());
    }

    private Set<LineageNode> findNodesDownstreamOfTables(Predicate<CatalogRelation> tableFilter) {
        return lineage.findDownstreamNodes(
                catalog.getRelations().stream()
                        .filter(tableFilter)
                        .map(relation -> LineageNode.ofTable(relation.getName()))
                        .collect(Collectors.toSet()),
                Set.of());
    }

    /// Returns whether `column` is a numeric ID. Its range is of no use to the model and changes with every new
    /// row.
    private static boolean isIdColumn(Column column) {
        return column.type().family().isNumber()
                && ("_" + IdentifierNormalizer.toSnakeCase(column.name())).endsWith("_id");
    }
}
