package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import java.util.List;

/// A section that another feature contributes to the Home view and to `help`.
public interface HomeViewSection {
    /// Renders the section, or returns an empty list if it has nothing for `sender`. The caller has just verified
    /// `isAdmin`.
    List<ReplyPart> renderHomeSection(MessageSender sender, boolean isAdmin);
}
