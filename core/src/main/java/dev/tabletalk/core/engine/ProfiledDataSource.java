package dev.tabletalk.core.engine;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.guard.TableFilterUsage;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// One database with the [QuestionPipelineStages] built for its current schema profile and one semantic
/// model. Thread-safe.
final class ProfiledDataSource implements AutoCloseable {
    private final ReadOnlyDatabase database;
    private final SchemaProfiler profiler;
    private final DataAccessPolicy policy;
    private final QueryLimits limits;
    private final PipelineStageCache stageCache;
    private final SemanticModel semanticModel;

    ProfiledDataSource(DatabaseLogin login, DataAccessPolicy policy, QueryLimits limits) {
        var database = new ReadOnlyDatabase(login, limits.concurrentQueries());
        this.database = database;
        this.profiler = new SchemaProfiler(database, policy);
        this.policy = policy;
        this.limits = limits;
        this.stageCache = new PipelineStageCache(schema -> QuestionPipelineStages.of(schema, database, policy, limits));
        this.semanticModel = SemanticModel.NONE;
    }

    private ProfiledDataSource(ProfiledDataSource original, SemanticModel semanticModel) {
        this.database = original.database;
        this.profiler = original.profiler;
        this.policy = original.policy;
        this.limits = original.limits;
        this.stageCache = original.stageCache;
        this.semanticModel = semanticModel;
    }

    /// Returns a source that applies `model` and shares this one's connections, profile and caches.
    ProfiledDataSource withSemanticModel(SemanticModel model) {
        return new ProfiledDataSource(this, model);
    }

    SamplingLevel getSamplingLevel() {
        return policy.sampling();
    }

    DataAccessPolicy getPolicy() {
        return policy;
    }

    /// Returns the declared names of the filtered tables that the schema profile lacks.
    List<String> findMissingFilteredTables() {
        Schema schema = getPipelineStages().schema();
        return semanticModel.tables().stream()
                .filter(table -> table.filter().isPresent())
                .map(TableDefinition::name)
                .filter(name -> schema.findTablesByDeclaredName(name).isEmpty())
                .distinct()
                .toList();
    }

    QueryLimits getLimits() {
        return limits;
    }

    QuestionPipelineStages getPipelineStages() {
        return getOrBuildPipelineStages(profiler.getCurrentSchema());
    }

    /// Returns a runner for the current schema profile.
    QueryRunner createQueryRunner(QueryContext context) {
        return getPipelineStages().createQueryRunner(context);
    }

    /// Validates `sql`. Refreshes the profile and validates again if a name is unknown, because it may have
    /// just been added, if the query reads a view, because it may have just been redefined, or if a table
    /// has no row-level security policy for the login, because one may have just been created.
    ValidationResult validateSql(String sql, QueryContext context) {
        QuestionPipelineStages stages = getPipelineStages();
        ValidationResult validationResult = stages.createQueryRunner(context).validateSql(sql);
        boolean needsRefresh = switch (validationResult) {
            case ValidationFailure(Problem problem) ->
                problem.code() == ProblemCode.UNKNOWN_TABLE
                        || problem.code() == ProblemCode.UNKNOWN_COLUMN
                        || problem.code() == ProblemCode.INVALID_TABLE_FILTER;
            case ValidationSuccess(ValidatedQuery query) -> readsView(query) || lacksRowPolicy(query, stages.schema());
        };
        if (!needsRefresh) {
            return validationResult;
        }
        QuestionPipelineStages refreshedStages = getOrBuildPipelineStages(profiler.refreshSchema());
        return refreshedStages.schema().equals(stages.schema())
                ? validationResult
                : refreshedStages.createQueryRunner(context).validateSql(sql);
    }

    /// Returns `executionResult`, or a failure if a view that `query` reads was redefined after
    /// validation, as when the query waited for the lock of a migration. A failure that a table filter
    /// caused is reported as such, because no repair of `query` can correct it.
    QueryExecutionResult discardResultIfViewChanged(
            ValidatedQuery query, QueryContext context, QueryExecutionResult executionResult) {
        if (executionResult instanceof QueryExecutionFailure(Problem problem) && problem.hasRepairableCode()) {
            Optional<Problem> filterProblem = query.getTableFilterUsage().applied().stream()
                    .flatMap(filter -> findTableFilterProblem(filter.table(), context).stream())
                    .findFirst();
            if (filterProblem.isPresent()) {
                return new QueryExecutionFailure(filterProblem.get());
            }
        }
        if (!readsView(query)) {
            return executionResult;
        }
        return switch (getOrBuildPipelineStages(profiler.refreshSchema())
                .createQueryRunner(context)
                .validateSql(query.getSql())) {
            case ValidationFailure(Problem problem) -> new QueryExecutionFailure(problem);
            case ValidationSuccess(ValidatedQuery currentQuery) ->
                findVisibleColumns(currentQuery).containsAll(findVisibleColumns(query))
                        ? executionResult
                        : new QueryExecutionFailure(new Problem(
                                ProblemCode.DATABASE_BUSY, "A view changed while the query ran. Try again."));
        };
    }

    /// Returns a problem if the database cannot plan the filters of `table`, as after a column's type
    /// changed.
    private Optional<Problem> findTableFilterProblem(TableName table, QueryContext context) {
        QueryRunner queryRunner = createQueryRunner(context);
        return queryRunner.validateSql("SELECT 1 FROM " + SqlQuoter.quoteTableName(table) + " LIMIT 0")
                                instanceof ValidationSuccess(ValidatedQuery probe)
                        && queryRunner.executeQuery(probe, 1) instanceof QueryExecutionFailure(Problem problem)
                        && problem.hasRepairableCode()
                        && problem.code() != ProblemCode.QUERY_TIMEOUT
                        && problem.code() != ProblemCode.UNKNOWN_TABLE
                ? Optional.of(TableFilterUsage.createInvalidFilterProblem(table, problem.message()))
                : Optional.empty();
    }

    private static boolean lacksRowPolicy(ValidatedQuery query, Schema schema) {
        return query.getTables().stream()
                .flatMap(table -> schema.getRowSecuredSources(table.name()).stream())
                .anyMatch(table -> !table.hasPolicy());
    }

    private static boolean readsView(ValidatedQuery query) {
        return query.getTables().stream()
                .anyMatch(table -> table.kind() == TableKind.VIEW || table.kind() == TableKind.MATERIALIZED_VIEW);
    }

    private static Set<SourceColumn> findVisibleColumns(ValidatedQuery query) {
        return query.getTables().stream()
                .flatMap(table ->
                        table.getVisibleColumns().stream().map(column -> new SourceColumn(table.name(), column.name())))
                .collect(Collectors.toSet());
    }

    void verifyConnection() {
        database.verifyReadOnlyAccess();
        getPipelineStages();
    }

    private QuestionPipelineStages getOrBuildPipelineStages(Schema schema) {
        return stageCache.getOrBuildStages(schema, semanticModel);
    }

    @Override
    public void close() {
        profiler.close();
        database.close();
    }
}
