/// Owns all connections to queried databases. [ReadOnlyDatabase] provides read-only transactions and [QueryExecutor]
/// executes validated queries in them. Both are thread-safe.
package dev.tabletalk.core.execution;
