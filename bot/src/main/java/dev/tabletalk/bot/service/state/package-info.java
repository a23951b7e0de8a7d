/// The connection to the bot's own PostgreSQL database, with its migrations, encryption and JSON codec. Each
/// feature has its own store. Thread-safe.
package dev.tabletalk.bot.service.state;
