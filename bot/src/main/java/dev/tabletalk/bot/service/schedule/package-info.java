/// Stores schedules, applies their rules and dispatches the due ones. Thread-safe.
package dev.tabletalk.bot.service.schedule;
