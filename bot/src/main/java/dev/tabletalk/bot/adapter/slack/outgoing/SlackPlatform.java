package dev.tabletalk.bot.adapter.slack.outgoing;

import dev.tabletalk.bot.adapter.slack.web.SlackException;
import dev.tabletalk.bot.adapter.slack.web.SlackException.SlackFailureKind;
import dev.tabletalk.bot.adapter.slack.web.SlackFileClient;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationRegistry;
import dev.tabletalk.bot.adapter.slack.web.SlackWorkspaceClient;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAttachment;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.identity.ChannelAudience;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.MemberProfile;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// [ChatPlatform] for Slack.
public final class SlackPlatform implements ChatPlatform {
    private static final ReplyPart INVITE_HINT = ReplyPart.createNote(
            "Only you can see this, because I am not in this conversation."
                    + " For charts, follow-ups and answers that others can read, invite me to the channel or message me directly.");

    private final SlackInstallationRegistry installationRegistry;
    private final SlackUserDirectory userDirectory;
    private final SlackAudienceResolver audienceResolver;
    private final PendingTasks pendingTasks = new PendingTasks();

    public SlackPlatform(SlackInstallationRegistry installationRegistry) {
        this.installationRegistry = installationRegistry;
        this.userDirectory = new SlackUserDirectory(installationRegistry);
        this.audienceResolver = new SlackAudienceResolver(installationRegistry, userDirectory);
    }

    public SlackUserDirectory getUserDirectory() {
        return userDirectory;
    }

    public SlackAudienceResolver getAudienceResolver() {
        return audienceResolver;
    }

    /// Waits up to `timeout` for pending charts to be added and progress indicators to be removed.
    public void awaitPendingTasks(Duration timeout) {
        pendingTasks.awaitCompletion(timeout);
    }

    @Override
    public boolean isOperatorWorkspace(WorkspaceId workspace) {
        return installationRegistry.isOperatorWorkspace(workspace);
    }

    @Override
    public MemberProfile getMemberProfile(MessageSender sender) {
        return userDirectory.getMember(sender.getWorkspaceId(), sender.userId());
    }

    @Override
    public MemberProfile fetchMemberProfile(MessageSender sender) {
        userDirectory.invalidateUser(sender.getWorkspaceId(), sender.userId());
        return getMemberProfile(sender);
    }

    @Override
    public ChannelAudience getAudience(ConversationAddress address) {
        return audienceResolver.resolveAudience(address.workspace(), address.channel());
    }

    @Override
    public ConversationAddress resolveDirectChat(MessageSender sender) {
        return callWithWorkspaceClient(
                sender.address(),
                client -> SlackAddressMapper.createAddress(
                        sender.getWorkspaceId(),
                        userDirectory.openDirectChannel(client, sender.userId()),
                        Optional.empty()));
    }

    /// Posts `firstMessage` and returns the thread under it. Returns `address` unchanged if the bot is not a
    /// member and so cannot start a thread.
    @Override
    public ConversationAddress startThread(ConversationAddress address, Reply firstMessage) {
        return postWithResponseUrlFallback(address, firstMessage, firstMessage)
                .map(ts -> SlackAddressMapper.createThreadAddress(address.workspace(), address.channel(), ts))
                .orElse(address);
    }

    @Override
    public Optional<Instant> findThreadRootTimestamp(ConversationAddress thread) {
        return thread.thread().flatMap(SlackAddressMapper::parseMessageTimestamp);
    }

    @Override
    public ProgressIndicator showProgressIndicator(ConversationAddress address) {
        return SlackProgressIndicator.startIndicator(
                installationRegistry, pendingTasks, address, reply -> postMessage(address, reply));
    }

    @Override
    public void postMessage(ConversationAddress address, Reply reply) {
        postWithResponseUrlFallback(
                address,
                reply,
                new Reply(Stream.concat(reply.parts().stream(), Stream.of(INVITE_HINT))
                        .toList()));
    }

    @Override
    public void sendEphemeralMessage(MessageSender sender, Reply reply) {
        ConversationAddress address = sender.address();
        if (address.kind() == ConversationKind.DIRECT) {
            postWithResponseUrlFallback(address, reply, reply);
        } else {
            sendEphemeralNotice(sender, reply);
        }
    }

    /// Sends `reply` as an ephemeral message to `sender`, or to the sender's direct chat if that fails.
    public void sendEphemeralNotice(MessageSender sender, Reply reply) {
        try {
            var messageSender =
                    new SlackMessageSender(installationRegistry.getClient(sender.getWorkspaceId()), pendingTasks);
            SlackAddressMapper.findResponseUrl(sender.address())
                    .ifPresentOrElse(
                            url -> messageSender.sendToResponseUrl(url, sender.address(), reply),
                            () -> messageSender.sendEphemeralMessage(sender, reply));
        } catch (SlackException _) {
            postMessage(resolveDirectChat(sender), reply);
        }
    }

    /// Returns false for a shared conversation that is answered through a response URL, such as a slash command in
    /// a channel that the bot has not joined.
    @Override
    public boolean acceptsFiles(ConversationAddress address) {
        return address.kind() == ConversationKind.DIRECT
                || SlackAddressMapper.findResponseUrl(address).isEmpty();
    }

    @Override
    public void sendFile(ConversationAddress address, String name, Path content) {
        callWithWorkspaceClient(address, client -> {
            SlackFileClient.shareFile(client, address, name, content);
            return name;
        });
    }

    @Override
    public byte[] downloadAttachment(ConversationAddress address, MessageAttachment attachment, int maxBytes) {
        return callWithWorkspaceClient(
                address, client -> SlackFileClient.downloadFile(client, attachment.handle(), maxBytes));
    }

    /// Posts `channelReply` and returns its `ts`. If Slack rejects it and `address` has a response URL, replies to
    /// the sender there and returns empty; that reply is `nonMemberReply` when the bot is not in the channel.
    private Optional<String> postWithResponseUrlFallback(
            ConversationAddress address, Reply channelReply, Reply nonMemberReply) {
        return callWithWorkspaceClient(address, client -> {
            var messageSender = new SlackMessageSender(client, pendingTasks);
            try {
                return Optional.of(
                        messageSender.postReply(address, channelReply).ts());
            } catch (SlackException e) {
                URI responseUrl = SlackAddressMapper.findResponseUrl(address)
                        .filter(_ -> e.getKind() == SlackFailureKind.REJECTED)
                        .orElseThrow(() -> e);
                messageSender.sendToResponseUrl(
                        responseUrl, address, e.isBotNotInChannel() ? nonMemberReply : channelReply);
                return Optional.empty();
            }
        });
    }

    private <T> T callWithWorkspaceClient(ConversationAddress address, Function<SlackWorkspaceClient, T> operation) {
        try {
            return operation.apply(installationRegistry.getClient(address.workspace()));
        } catch (SlackException e) {
            throw new MessageDeliveryException(e.getErrorCode(), e.getKind() != SlackFailureKind.REJECTED);
        }
    }
}
