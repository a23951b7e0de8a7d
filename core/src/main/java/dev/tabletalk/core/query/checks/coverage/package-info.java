/// Compares a query with the values, periods and numbers that its question names.
package dev.tabletalk.core.query.checks.coverage;
