/// Detects joins that repeat, drop or mismatch rows.
package dev.tabletalk.core.query.checks.joins;
