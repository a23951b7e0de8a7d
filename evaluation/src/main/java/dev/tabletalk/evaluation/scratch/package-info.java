/// Disposable databases for suites that contain their own data, on the bot's embedded PostgreSQL server.
package dev.tabletalk.evaluation.scratch;
