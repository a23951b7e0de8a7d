/// Resolves the names in a syntax tree against a schema, and derives what the query computes.
///
/// [ResolvedQuery] binds each name to a [ResolvedField] and infers types. Its [QueryAnalysis] holds the facts
/// that other packages share: blocks, grain, output lineage, units, filters and dates. A fact that more than
/// one check or description needs belongs there. This package opens no connections, and both types are
/// thread-safe.
package dev.tabletalk.core.sql.analyzer;
