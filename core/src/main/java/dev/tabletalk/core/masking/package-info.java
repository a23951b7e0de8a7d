/// Masks secrets and personal identifiers in query results by their format, whatever their column is
/// called. [ResultMasker] is the entry point. It opens no connection and is safe to share between threads.
package dev.tabletalk.core.masking;
