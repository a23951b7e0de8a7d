/// Converts a query result to a finding, a receipt, a table and a chart specification. [ResultPresenter] is
/// the entry point. It calls neither the model nor the database, and is thread-safe.
///
/// Each column is classified as a `ResultField`, the fields determine a `ResultShape`, and the shape
/// determines the finding and the chart. `ResultMetadata` holds the facts from the query's analysis that
/// determine which claims the rows support.
package dev.tabletalk.core.presentation;
