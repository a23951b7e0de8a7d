/// Translates between Slack and `chat.platform`. It makes no decisions about access or reply content. [SlackAdapter]
/// is the entry point.
package dev.tabletalk.bot.adapter.slack;
