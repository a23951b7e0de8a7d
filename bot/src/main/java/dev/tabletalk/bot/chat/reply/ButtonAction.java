package dev.tabletalk.bot.chat.reply;

/// The action that a button or form triggers. It is returned by the client and therefore untrusted, so handlers check
/// access again.
///
/// @param name the action id, such as `answer.trace`
/// @param argument at most an id, never data
public record ButtonAction(String name, String argument) {}
