/// Immutable data types that describe a database schema and the visibility of its tables and columns.
package dev.tabletalk.core.schema;
