/// An embedded PostgreSQL server that needs no installation, used for the bot's state and for the demo.
package dev.tabletalk.bot.service.state.embedded;
