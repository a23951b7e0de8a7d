/// Decides which principal may use which database, who is an admin, and where a reply may be posted. Every
/// decision reads the state database without caching, so a change applies at once on every replica. Thread-safe.
package dev.tabletalk.bot.service.access;
