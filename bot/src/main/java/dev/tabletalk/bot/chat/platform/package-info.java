/// The boundary between the bot's logic and a chat platform: [ChatEventHandler] for incoming events and [ChatPlatform]
/// for outgoing calls.
package dev.tabletalk.bot.chat.platform;
