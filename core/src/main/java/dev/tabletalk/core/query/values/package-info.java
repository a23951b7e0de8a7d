/// Matches a query's string literals to stored values before execution. [FilterValueMatcher] is the entry point and is
/// thread-safe.
package dev.tabletalk.core.query.values;
