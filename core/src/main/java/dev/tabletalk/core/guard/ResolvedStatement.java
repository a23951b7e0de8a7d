package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.lexer.FormattedSql;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.TextEdit;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.parser.SqlStatementSizeLimits;
import java.util.List;
import java.util.Optional;

/// A statement whose tokens are validated, whose text is formatted and whose names are resolved.
record ResolvedStatement(ResolvedQuery query, List<Token> tokens) {
    private static final int MAX_CORRECTION_PASSES = 2;

    /// Parses `sql` and corrects its names. Comments are removed, except those that lift table filters.
    ///
    /// @throws SqlException if `sql` is not one read query over the visible part of `schema`
    static ResolvedStatement parse(String sql, Schema schema) {
        String correctedSql = sql;
        // A corrected name can change the column name that an outer query must use, so corrections may take
        // two passes.
        for (int pass = 0; pass <= MAX_CORRECTION_PASSES; pass++) {
            FormattedSql formattedSql = validateTokensAndFormatSql(correctedSql, schema);
            ResolvedQuery query = ResolvedQuery.of(formattedSql, schema);
            if (query.getCorrections().isEmpty()) {
                return new ResolvedStatement(query, formattedSql.tokens());
            }
            correctedSql = TextEdit.applyEdits(formattedSql.sql(), query.getCorrections());
        }
        throw new SqlException(ProblemCode.SYNTAX_ERROR, "Spell each name as the schema does, in double quotes.");
    }

    /// Validates and qualifies functions, types and operators, binds the clock and converts timestamps.
    void rewriteExpressions(
            TokenRewriter rewriter,
            SqlAllowList allowList,
            TrustedSqlResolver trustedResolver,
            Optional<StoredTimestampZone> timestampZone) {
        new SqlAllowListValidator(allowList, query, rewriter).validateQuery(query.getNodes(), tokens);
        new ClockExpressionRewriter(query, rewriter).rewriteClockExpressions(query.getNodes());
        timestampZone.ifPresent(zone -> new TimestampZoneRewriter(
                        query, new StoredTimestampAnalyzer(query, zone, trustedResolver), zone, rewriter)
                .convertTimestamps());
    }

    private static FormattedSql validateTokensAndFormatSql(String sql, Schema schema) {
        List<Token> tokens = SqlStatementSizeLimits.tokenizeWithinLimits(sql);
        SqlTokenValidator.validateTokens(tokens);
        FormattedSql formattedSql = FormattedSql.of(sql, tokens);
        List<String> liftedTables = TableFilterComments.parseLiftedTables(sql).stream()
                .flatMap(name -> schema.findTablesByDeclaredName(name).stream())
                .map(table -> table.name().toString())
                .distinct()
                .sorted()
                .toList();
        String text = TableFilterComments.appendLiftedTables(formattedSql.sql(), liftedTables);
        SqlStatementSizeLimits.validateLength(text);
        return new FormattedSql(text, formattedSql.tokens());
    }
}
