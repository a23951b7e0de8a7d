package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.access.AdminDirectory;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Sends notifications to the direct chats of a workspace's admins.
public final class AdminNotifier {
    private static final Logger LOG = LoggerFactory.getLogger(AdminNotifier.class);

    private final AdminDirectory adminDirectory;
    private final ChatPlatformRegistry chatPlatformRegistry;

    public AdminNotifier(AdminDirectory adminDirectory, ChatPlatformRegistry chatPlatformRegistry) {
        this.adminDirectory = adminDirectory;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    /// Sends the reply that `replyFactory` returns, if any, to each appointed admin and to each platform admin
    /// who has opened the bot. Unreachable admins are skipped.
    public void notifyAdmins(WorkspaceId workspace, Function<Principal, Optional<Reply>> replyFactory) {
        adminDirectory.loadContactRoutes(workspace).forEach((userId, route) -> {
            // The address is SHARED because a platform would treat a DIRECT address as this user's own chat.
            var contact = new MessageSender(
                    userId, new ConversationAddress(workspace, ConversationKind.SHARED, "", Optional.empty(), route));
            try {
                ChatPlatform platform = chatPlatformRegistry.getPlatform(workspace);
                Optional.of(chatPlatformRegistry.resolvePrincipal(contact))
                        .filter(adminDirectory::isAdmin)
                        .flatMap(replyFactory)
                        .ifPresent(reply -> platform.postMessage(platform.resolveDirectChat(contact), reply));
            } catch (MessageDeliveryException e) {
                LOG.warn("Failed to deliver a notification to an admin", e);
            }
        });
    }
}
