/// HTTP clients for Microsoft's services: the signing keys, the bot's access token, the Bot Connector and OneDrive.
/// The classes are thread-safe.
package dev.tabletalk.bot.adapter.teams.web;
