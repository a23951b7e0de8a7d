/// Runs SQL for an [Asker]. [QueryRunner] is the only route from SQL text to a database, whether a model, an
/// admin, a schedule, an export or a probe wrote the statement. The sub-packages use it to match values and to
/// check results.
package dev.tabletalk.core.query;
