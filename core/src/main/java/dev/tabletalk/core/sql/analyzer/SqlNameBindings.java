package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery.JoinColumnPair;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.CommonTableExpression;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlKeywords;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.TextEdit;
import dev.tabletalk.core.sql.parser.SqlStatementSizeLimits;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// The results of name resolution, keyed by AST node. It is not modified after its [ResolvedQuery] is constructed.
final class SqlNameBindings {
    final IdentityHashMap<Expression, ResolvedField> fields = new IdentityHashMap<>();
    final IdentityHashMap<Expression, List<ResolvedField>> wildcardFields = new IdentityHashMap<>();
    final IdentityHashMap<Expression, FromItem> qualifierSources = new IdentityHashMap<>();
    final IdentityHashMap<Expression, Expression> selectExpressionsByKey = new IdentityHashMap<>();
    final IdentityHashMap<QueryBody, List<ResolvedField>> outputs = new IdentityHashMap<>();
    final IdentityHashMap<FromItem, List<ResolvedField>> columns = new IdentityHashMap<>();
    final IdentityHashMap<TableReference, Table> tables = new IdentityHashMap<>();
    final IdentityHashMap<TableReference, CommonTableExpression> ctes = new IdentityHashMap<>();
    final IdentityHashMap<TableJoin, List<JoinColumnPair>> joinColumnPairs = new IdentityHashMap<>();

    final Set<FromItem> wildcardSources = Collections.newSetFromMap(new IdentityHashMap<>());
    final Set<FromItem> implicitlyUsedSources = Collections.newSetFromMap(new IdentityHashMap<>());

    final Map<SourceSpan, TextEdit> corrections = new HashMap<>();
    boolean complete = true;
    private int fieldCount;

    /// Records a correction of `identifier` to `resolvedName` if the two differ.
    void correctIdentifier(Identifier identifier, String resolvedName) {
        if (!identifier.value().equals(resolvedName)) {
            addIdentifierCorrection(identifier.span(), SqlQuoter.quoteIdentifier(resolvedName));
        }
    }

    /// Records a correction like [#correctIdentifier(Identifier, String)] for the first part of a qualified name,
    /// where a reserved word must also be quoted.
    void correctLeadingIdentifier(Identifier identifier, String resolvedName) {
        if (!identifier.quoted() && !SqlKeywords.isAllowedAsColumnName(resolvedName)) {
            addIdentifierCorrection(identifier.span(), SqlQuoter.quoteIdentifier(resolvedName));
        } else {
            correctIdentifier(identifier, resolvedName);
        }
    }

    void addIdentifierCorrection(SourceSpan span, String text) {
        corrections.put(span, new TextEdit(span, text));
    }

    /// Adds the size of `newFields` to `fieldCount` and returns `newFields`. Throws if the total exceeds
    /// `SqlStatementSizeLimits.MAX_FIELDS`: wildcards multiply fields, so a short query could otherwise exhaust the
    /// heap.
    List<ResolvedField> enforceFieldLimit(List<ResolvedField> newFields) {
        fieldCount += newFields.size();
        if (fieldCount > SqlStatementSizeLimits.MAX_FIELDS) {
            throw SqlStatementSizeLimits.createLimitError(
                    "handles more than %,d columns in all", SqlStatementSizeLimits.MAX_FIELDS);
        }
        return newFields;
    }

    Set<SourceColumn> collectSourceColumns(AstNode node) {
        Set<SourceColumn> origins = new LinkedHashSet<>();
        node.traverseTree().forEach(descendant -> {
            if (descendant instanceof Expression expression) {
                Optional.ofNullable(fields.get(expression)).ifPresent(field -> origins.addAll(field.origins()));
                wildcardFields.getOrDefault(expression, List.of()).forEach(field -> origins.addAll(field.origins()));
            } else if (descendant instanceof TableJoin join) {
                for (JoinColumnPair pair : joinColumnPairs.getOrDefault(join, List.of())) {
                    origins.addAll(pair.left().origins());
                    origins.addAll(pair.right().origins());
                }
            }
        });
        return Collections.unmodifiableSet(origins);
    }
}
