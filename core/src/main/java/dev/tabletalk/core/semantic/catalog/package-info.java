/// The semantic model resolved against a schema. [MetricCatalog] is the entry point and is safe to
/// share between threads. Never opens a connection.
package dev.tabletalk.core.semantic.catalog;
