/// Parses tokens into a syntax tree with a grammar that accepts only read-only queries, within
/// [SqlStatementSizeLimits].
/// [SelectQueryParser] is the entry point. It resolves no names and keeps no state between statements.
package dev.tabletalk.core.sql.parser;
