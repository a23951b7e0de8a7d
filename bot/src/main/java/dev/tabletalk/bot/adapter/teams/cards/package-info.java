/// Renders replies, views and forms as Adaptive Cards 1.5, and parses the payloads that their buttons send. This
/// package handles escaping and the message size limit, and performs no network I/O.
package dev.tabletalk.bot.adapter.teams.cards;
