/// The platform-neutral model and wording of replies, views and forms. All text is plain text without markup.
package dev.tabletalk.bot.chat.reply;
