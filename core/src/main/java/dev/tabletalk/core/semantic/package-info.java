/// A company's definitions, verified questions and semantic model: merging their sources, and selecting what
/// applies to a channel or a question. Persists nothing.
package dev.tabletalk.core.semantic;
