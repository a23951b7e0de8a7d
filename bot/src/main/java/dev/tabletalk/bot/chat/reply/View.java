package dev.tabletalk.bot.chat.reply;

import java.util.List;

/// Content shown to a single user: a modal or the Home tab in Slack, a card in Teams.
public record View(String title, List<ReplyPart> parts) {}
