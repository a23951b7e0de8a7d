/// Profiles a database: reads its catalog, resolves visibility, infers foreign keys and samples values.
/// [SchemaProfiler] is the entry point and is thread-safe.
package dev.tabletalk.core.profiling;
