/// Compiles metric queries to SQL. [MetricCompiler] is the entry point and is safe to share between
/// threads. Table filters and time zone conversion are left to the guard.
package dev.tabletalk.core.semantic.compiler;
