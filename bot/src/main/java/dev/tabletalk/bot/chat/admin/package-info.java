/// The Home view, help and the admin screens. They are built from platform-neutral views and forms, so they work on
/// every platform.
package dev.tabletalk.bot.chat.admin;
