package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.guard.TokenRewriter.ExecutableSqlTemplate;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.lexer.SqlException;
import java.util.List;
import java.util.Optional;

/// Validates a statement in independent layers: its tokens are checked, it is parsed with a read-only grammar, its
/// names are resolved against the visible schema, and it is rewritten so that PostgreSQL cannot access a hidden
/// column or a row that a table filter excludes.
public final class SqlGuard {
    private final Schema schema;
    private final SqlAllowList allowList;
    private final TrustedSqlResolver trustedResolver;
    private final TableFilterGraph filterGraph;
    private final TableFilterCompiler filterCompiler;

    public SqlGuard(Schema schema, DataAccessPolicy policy) {
        this.schema = schema;
        allowList = new SqlAllowList(schema.getNamespace(), policy);
        trustedResolver = new TrustedSqlResolver(schema);
        filterGraph = new TableFilterGraph(trustedResolver.getUnrestrictedSchema());
        filterCompiler = new TableFilterCompiler(trustedResolver, allowList);
    }

    public Schema getSchema() {
        return schema;
    }

    /// Validates `sql` and converts no timestamps.
    public ValidationResult validateSql(String sql) {
        return validateSql(sql, Optional.empty());
    }

    /// Validates `sql`, and converts stored timestamps from `timestampZone` to the session's time zone.
    public ValidationResult validateSql(String sql, Optional<StoredTimestampZone> timestampZone) {
        try {
            return new ValidationSuccess(buildValidatedQuery(sql, timestampZone));
        } catch (SqlException e) {
            Problem firstProblem = e.toProblem();
            return new ValidationFailure(
                    firstProblem.hasRepairableCode()
                            ? new SqlRejectionClassifier(schema, sql).selectMostSevereProblem(firstProblem)
                            : firstProblem);
        }
    }

    private ValidatedQuery buildValidatedQuery(String sql, Optional<StoredTimestampZone> timestampZone) {
        ResolvedStatement statement = ResolvedStatement.parse(sql, schema);
        ResolvedQuery query = statement.query();
        new MaskedKeyAnalyzer(query).rejectHiddenJsonKeys();
        var rewriter = new TokenRewriter(statement.tokens());
        statement.rewriteExpressions(rewriter, allowList, trustedResolver, timestampZone);
        List<Table> liftedTables = TableFilterComments.parseLiftedTables(query.getSql()).stream()
                .flatMap(name -> schema.findTablesByDeclaredName(name).stream())
                .toList();
        var sourceBuilder =
                new FilteredSourceBuilder(trustedResolver, filterGraph, filterCompiler, timestampZone, liftedTables);
        new TableReferenceRewriter(query, rewriter, statement.tokens(), sourceBuilder).rewriteTableReferences();
        return new ValidatedQuery(
                query,
                ExecutableSqlTemplate.parse(rewriter.renderStatement()),
                rewriter.usesClock(),
                sourceBuilder.getUsage());
    }
}
