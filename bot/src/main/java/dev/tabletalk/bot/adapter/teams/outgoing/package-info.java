/// Sends messages and files to Teams, and looks up users and conversations. The classes are thread-safe.
package dev.tabletalk.bot.adapter.teams.outgoing;
