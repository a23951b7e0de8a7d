/// The "Export CSV" button: queues an export and delivers the file to an allowed destination.
package dev.tabletalk.bot.chat.export;
