/// Selects the tables that are relevant to a question, without a model call or a connection. The entry point is
/// [TableRetriever], which is thread-safe.
package dev.tabletalk.core.retrieval;
