/// The chat commands, forms and messages for schedules, and the delivery of scheduled reports. Thread-safe.
package dev.tabletalk.bot.chat.schedule;
