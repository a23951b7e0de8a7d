/// Runs work outside the thread of a request: stored tasks that any replica can take over, and in-memory
/// background tasks. All classes are thread-safe, except for task registration before the scheduler starts.
package dev.tabletalk.bot.service.job;
