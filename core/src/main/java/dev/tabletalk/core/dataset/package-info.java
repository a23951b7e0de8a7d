/// Reads text-to-SQL data sets from a directory and restores their SQL dumps over a caller's connection.
package dev.tabletalk.core.dataset;
