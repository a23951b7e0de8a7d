/// Validates questions and drafted queries without opening a connection. The entry points are
/// [dev.tabletalk.core.guard.QuestionValidator] and [dev.tabletalk.core.guard.SqlGuard]. Both are thread-safe.
package dev.tabletalk.core.guard;
