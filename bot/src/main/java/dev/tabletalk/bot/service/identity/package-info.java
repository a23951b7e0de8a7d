/// The immutable identity types, [Principal] above all, and the [MembershipDirectory] that chat implements.
package dev.tabletalk.bot.service.identity;
