/// Runs all checks on a result. [ResultChecker] is the entry point and is thread-safe.
package dev.tabletalk.core.query.checks.runner;
