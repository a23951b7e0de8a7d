package dev.tabletalk.bot.chat.reply;

/// A labelled button that triggers an action.
public record ActionButton(String label, ButtonAction action) {}
