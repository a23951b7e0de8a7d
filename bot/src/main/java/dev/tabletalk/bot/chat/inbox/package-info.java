/// The durable job queue. [InboxQueue] stores a message or click before it is acknowledged. [InboxWorker] passes it to
/// a [InboxJobHandler] on any free replica, in order within its thread, and retries until it completes. The package
/// does
/// not interpret jobs. Thread-safe.
package dev.tabletalk.bot.chat.inbox;
