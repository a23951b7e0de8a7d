/// Compares a query with the facts about its tables.
package dev.tabletalk.core.query.checks.tables;
