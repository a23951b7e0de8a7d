/// Detects periods that are incomplete, missing or of unequal length.
package dev.tabletalk.core.query.checks.periods;
