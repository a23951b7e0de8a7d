/// Handles requests from Teams: each is authenticated, translated and dispatched to the bot. The classes are
/// thread-safe.
package dev.tabletalk.bot.adapter.teams.incoming;
