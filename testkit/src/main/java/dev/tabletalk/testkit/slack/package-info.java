/// A fake Slack on the loopback interface. [LoopbackSlack] is the entry point and is thread-safe. It is based on
/// Slack's published limits and shares no code with the bot, so that it can detect the bot's protocol errors.
package dev.tabletalk.testkit.slack;
