/// Applies a semantic model to a schema profile, so that the guard, the checks and the prompt read only
/// a schema.
package dev.tabletalk.core.semantic.overlay;
