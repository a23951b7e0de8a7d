/// The CLI commands. They parse arguments and print outcomes, and contain no business logic.
package dev.tabletalk.bot.adapter.cli;
