/// The bot's platform-independent logic. Platforms call [ChatEventRouter] and the inbox calls [InboxJobDispatcher];
/// both only route to the subpackages.
package dev.tabletalk.bot.chat;
