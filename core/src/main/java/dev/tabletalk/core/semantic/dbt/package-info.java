/// Converts the artifacts of a dbt project to a semantic model. Never opens a connection.
/// [DbtProjectImporter] is the entry point and has no state.
package dev.tabletalk.core.semantic.dbt;
