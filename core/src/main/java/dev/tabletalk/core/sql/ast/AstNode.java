package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// A node of a parsed query. Its span covers balanced text but excludes the enclosing parentheses, so its text must be
/// parenthesized when it is embedded in other SQL.
public sealed interface AstNode
        permits QueryBody,
                FromItem,
                Expression,
                CommonTableExpression,
                SelectItem,
                SortKey,
                WindowSpecification,
                TypeName {
    SourceSpan span();

    /// Returns the direct children of this node.
    default List<AstNode> getChildren() {
        return ChildNodeCollector.collectChildren(this);
    }

    /// Returns this node and its descendants in pre-order.
    default Stream<AstNode> traverseTree() {
        return traverseTree(_ -> true);
    }

    /// Returns this node and its descendants in pre-order, skipping the descendants of each node that fails
    /// `shouldDescend`.
    default Stream<AstNode> traverseTree(Predicate<AstNode> shouldDescend) {
        List<AstNode> visitedNodes = new ArrayList<>();
        Deque<AstNode> stack = new ArrayDeque<>(List.of(this));
        while (!stack.isEmpty()) {
            AstNode node = stack.pop();
            visitedNodes.add(node);
            if (shouldDescend.test(node)) {
                node.getChildren().reversed().forEach(stack::push);
            }
        }
        return visitedNodes.stream();
    }

    /// Returns the nodes of `type` in this subtree, including those in subqueries.
    default <T extends AstNode> Stream<T> findNodes(Class<T> type) {
        return traverseTree().filter(type::isInstance).map(type::cast);
    }

    /// Returns the nodes of `type` in this subtree, excluding those inside a [SelectQuery].
    default <T extends AstNode> Stream<T> findNodesOutsideSubqueries(Class<T> type) {
        return traverseTree(node -> !(node instanceof SelectQuery))
                .filter(type::isInstance)
                .map(type::cast);
    }
}
