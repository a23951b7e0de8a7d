/// The bot's outgoing operations on Slack. [SlackPlatform] is the entry point and is thread-safe.
package dev.tabletalk.bot.adapter.slack.outgoing;
