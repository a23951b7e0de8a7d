/// Detects conditions and arithmetic that mishandle NULL, precedence, integers or totals.
package dev.tabletalk.core.query.checks.expressions;
