package dev.tabletalk.core.engine;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.planning.HiddenNameMatcher;
import dev.tabletalk.core.planning.PromptBuilder;
import dev.tabletalk.core.planning.SchemaPromptFormatter;
import dev.tabletalk.core.query.DateOnlyColumnDetector;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.query.facts.TableFactCache;
import dev.tabletalk.core.retrieval.TableRetriever;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.matcher.MetricQuestionMatcher;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.util.Optional;

/// The pipeline stages for one schema profile and one semantic model.
///
/// @param schema the profile with the model applied
record QuestionPipelineStages(
        Schema schema,
        SqlGuard guard,
        QueryExecutor executor,
        DateOnlyColumnDetector dateOnlyDetector,
        TableRetriever retriever,
        SchemaPromptFormatter schemaFormatter,
        PromptBuilder promptBuilder,
        HiddenNameMatcher hiddenNameMatcher,
        TableFactCache factCache,
        MetricQuestionMatcher metricMatcher) {
    static QuestionPipelineStages of(
            Schema schema, ReadOnlyDatabase database, DataAccessPolicy policy, QueryLimits limits) {
        var guard = new SqlGuard(schema, policy);
        var executor = new QueryExecutor(database, schema, policy.sampling(), limits.queryTimeout());
        var schemaFormatter = new SchemaPromptFormatter(schema);
        return new QuestionPipelineStages(
                schema,
                guard,
                executor,
                new DateOnlyColumnDetector(guard, executor),
                new TableRetriever(schema),
                schemaFormatter,
                new PromptBuilder(schemaFormatter),
                new HiddenNameMatcher(schema),
                new TableFactCache(),
                new MetricQuestionMatcher(MetricCatalog.of(SemanticModel.NONE, schema)));
    }

    QuestionPipelineStages withMetricsOf(SemanticModel model) {
        return new QuestionPipelineStages(
                schema,
                guard,
                executor,
                dateOnlyDetector,
                retriever,
                schemaFormatter,
                promptBuilder,
                hiddenNameMatcher,
                factCache,
                new MetricQuestionMatcher(MetricCatalog.of(model, schema, this::findGuardProblem)));
    }

    private Optional<Problem> findGuardProblem(String sql) {
        return guard.validateSql(sql) instanceof ValidationFailure(Problem problem)
                ? Optional.of(problem)
                : Optional.empty();
    }

    MetricCatalog metricCatalog() {
        return metricMatcher.getCatalog();
    }

    QueryRunner createQueryRunner(QueryContext context) {
        return new QueryRunner(guard, executor, dateOnlyDetector, context);
    }
}
