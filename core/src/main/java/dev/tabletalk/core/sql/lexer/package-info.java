/// Splits SQL text into tokens by PostgreSQL's rules, and quotes, formats and edits text at the token level.
/// [SqlLexer] is the entry point. The guard's decisions rest on these tokens, so they must match the server's.
/// Results are immutable.
package dev.tabletalk.core.sql.lexer;
