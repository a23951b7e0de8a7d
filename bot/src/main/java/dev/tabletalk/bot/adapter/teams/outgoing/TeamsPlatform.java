package dev.tabletalk.bot.adapter.teams.outgoing;

import dev.tabletalk.bot.adapter.teams.web.OneDriveClient;
import dev.tabletalk.bot.adapter.teams.web.TeamsHttpClient;
import dev.tabletalk.bot.adapter.teams.web.TeamsTenantAllowList;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAttachment;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.identity.ChannelAudience;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.MemberProfile;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.nio.file.Path;

/// The Teams implementation of the platform interface that the chat features use.
public final class TeamsPlatform implements ChatPlatform {
    /// Teams does not let a bot start a chat with a user who has blocked it or is not permitted to install it.
    public static final String DIRECT_CHAT_BLOCKED_MESSAGE =
            "I can't write to you privately. Add the Tabletalk app for yourself, under Apps, and try again.";

    private final TeamsTenantAllowList allowedTenants;
    private final TeamsMembershipResolver membershipResolver;
    private final TeamsCardSender cardSender;
    private final TeamsFileConsentService fileConsentService;
    private final OneDriveClient oneDriveClient;

    public TeamsPlatform(
            TeamsTenantAllowList allowedTenants,
            TeamsMembershipResolver membershipResolver,
            TeamsCardSender cardSender,
            TeamsFileConsentService fileConsentService,
            OneDriveClient oneDriveClient) {
        this.allowedTenants = allowedTenants;
        this.membershipResolver = membershipResolver;
        this.cardSender = cardSender;
        this.fileConsentService = fileConsentService;
        this.oneDriveClient = oneDriveClient;
    }

    @Override
    public boolean isOperatorWorkspace(WorkspaceId workspace) {
        return workspace.id().equals(allowedTenants.operatorTenantId());
    }

    @Override
    public MemberProfile getMemberProfile(MessageSender sender) {
        return membershipResolver.resolveMember(sender);
    }

    @Override
    public MemberProfile fetchMemberProfile(MessageSender sender) {
        return membershipResolver.reloadMember(sender);
    }

    @Override
    public ChannelAudience getAudience(ConversationAddress conversationAddress) {
        return membershipResolver.resolveAudience(conversationAddress);
    }

    @Override
    public ConversationAddress resolveDirectChat(MessageSender sender) {
        return membershipResolver.resolveDirectChat(sender);
    }

    /// Posts the opening reply and returns the same conversation. The app declares no slash command, so every
    /// incoming message is already in the conversation where its answer belongs.
    @Override
    public ConversationAddress startThread(ConversationAddress conversationAddress, Reply opening) {
        cardSender.postReply(conversationAddress, opening);
        return conversationAddress;
    }

    @Override
    public ProgressIndicator showProgressIndicator(ConversationAddress conversationAddress) {
        return cardSender.showProgress(conversationAddress);
    }

    @Override
    public void postMessage(ConversationAddress conversationAddress, Reply reply) {
        cardSender.postReply(conversationAddress, reply);
    }

    @Override
    public void sendEphemeralMessage(MessageSender sender, Reply reply) {
        try {
            cardSender.postReply(resolveDirectChat(sender), reply);
        } catch (MessageDeliveryException e) {
            if (!TeamsHttpClient.hasHttpStatus(e, 403)
                    || sender.address().kind() == ConversationKind.DIRECT
                    || sender.address().channel().isEmpty()) {
                throw e;
            }
            cardSender.postReply(sender.address(), Reply.ofText(DIRECT_CHAT_BLOCKED_MESSAGE));
        }
    }

    /// Returns true only for a one-to-one chat. In other conversations a bot needs Microsoft Graph and permission
    /// to write the team's files.
    @Override
    public boolean acceptsFiles(ConversationAddress conversationAddress) {
        return conversationAddress.kind() == ConversationKind.DIRECT;
    }

    @Override
    public void sendFile(ConversationAddress conversationAddress, String name, Path content) {
        if (!acceptsFiles(conversationAddress)) {
            throw new MessageDeliveryException("files_need_a_direct_chat", false);
        }
        fileConsentService.requestConsent(conversationAddress, name, content);
    }

    @Override
    public byte[] downloadAttachment(
            ConversationAddress conversationAddress, MessageAttachment attachment, int maxBytes) {
        return oneDriveClient.downloadFile(conversationAddress, attachment.handle(), maxBytes);
    }
}
