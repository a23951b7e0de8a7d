/// Merges the operator's settings with each workspace's stored configuration, and caches the query engines.
/// Thread-safe.
package dev.tabletalk.bot.service.workspace;
