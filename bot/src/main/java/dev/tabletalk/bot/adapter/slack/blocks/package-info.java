/// Renders replies, views and forms as Block Kit, within all size limits. These are pure functions that never call
/// Slack.
///
/// Text is placed only where Slack treats it literally (`plain_text`, `raw_text` and the text elements of
/// `rich_text`), so a question, value or model output cannot produce a mention, a link or formatting.
package dev.tabletalk.bot.adapter.slack.blocks;
