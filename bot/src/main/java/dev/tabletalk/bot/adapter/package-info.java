/// Translates between external protocols and the bot, with one subpackage per protocol. Each chat
/// platform implements [dev.tabletalk.bot.adapter.ChatPlatformAdapter].
package dev.tabletalk.bot.adapter;
