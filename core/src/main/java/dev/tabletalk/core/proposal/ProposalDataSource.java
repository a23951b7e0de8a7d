package dev.tabletalk.core.proposal;

import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.query.facts.TableFact;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.query.MetricQuery;
import java.time.Duration;
import java.util.List;

/// The database for which entries are proposed, as one asker may read it. Each `model` is the whole
/// semantic model to apply.
public interface ProposalDataSource {

    /// Returns a runner with a new deadline.
    QueryRunner createQueryRunner(SemanticModel model);

    List<TableFact> getFacts(SemanticModel model, Table table);

    /// Returns the text with which a question's prompt describes `tables`.
    String describeTables(SemanticModel model, List<Table> tables);

    /// Runs `query` through the guard and the result checks within `timeout`.
    FigureResult runMetricQuery(SemanticModel model, MetricQuery query, Duration timeout);

    /// The result of computing one figure.
    sealed interface FigureResult {}

    record ComputedFigure(String text) implements FigureResult {}

    /// The query ran, and its value is NULL.
    record EmptyFigure() implements FigureResult {}

    record TimedOutFigure() implements FigureResult {}

    /// The query failed, or a result check found it to be probably wrong.
    record RejectedFigure(String cause) implements FigureResult {}
}
