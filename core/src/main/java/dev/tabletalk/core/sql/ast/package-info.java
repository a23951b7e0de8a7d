/// The immutable syntax tree of a read-only query, rooted at a [SelectQuery]. Each [AstNode] has its span in
/// the source text, and its methods depend only on its own subtree, never on the schema.
package dev.tabletalk.core.sql.ast;
