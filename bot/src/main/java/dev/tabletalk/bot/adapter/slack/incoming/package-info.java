/// Translates Slack's requests, from HTTP or Socket Mode, into calls to the chat layer. All classes are thread-safe.
package dev.tabletalk.bot.adapter.slack.incoming;
