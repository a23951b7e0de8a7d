/// Formats numbers, units, dates, durations and names. Findings, tables, receipts, caveats and charts all use these
/// types, so a value is formatted the same everywhere. All types are immutable.
package dev.tabletalk.core.text;
