package dev.tabletalk.bot.chat.inbox;

import dev.tabletalk.bot.chat.inbox.InboxJob.ClickJob;
import dev.tabletalk.bot.chat.inbox.InboxJob.MessageJob;
import dev.tabletalk.bot.chat.inbox.InboxStore.KeyedInboxJob;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.job.BackgroundTaskScheduler;
import dev.tabletalk.bot.service.telemetry.RequestId;
import java.time.Clock;
import java.util.List;

/// The durable job queue. When an enqueue method returns, the job is committed and will run even if this process
/// crashes.
public final class InboxQueue {
    private final InboxStore store;
    private final BackgroundTaskScheduler backgroundTaskScheduler;
    private final Clock clock;

    public InboxQueue(InboxStore store, BackgroundTaskScheduler backgroundTaskScheduler, Clock clock) {
        this.store = store;
        this.backgroundTaskScheduler = backgroundTaskScheduler;
        this.clock = clock;
    }

    /// Enqueues `message`, unless it is a redelivery or belongs to a thread that does not involve the bot.
    public void enqueueMessage(IncomingMessage message) {
        ConversationAddress address = message.sender().address();
        if (message.isNotAddressedToBot() && !store.hasBotActivity(address)) {
            return;
        }
        // Each command in a channel starts its own thread, so it need not wait for the channel's other commands.
        boolean isChannelCommand =
                message.addressing() == MessageAddressingMode.COMMAND && address.kind() == ConversationKind.SHARED;
        String orderingKey = isChannelCommand ? "command " + message.id() : address.getConversationKey();
        enqueueEntry(new KeyedInboxJob(
                new MessageJob(sanitizeMessage(message)), message.id(), message.isNotAddressedToBot(), orderingKey));
    }

    /// Enqueues a click for [ChatFeatureHandler#handleDeferredClick], unordered relative to the other jobs of its
    /// thread.
    /// The click's fields are stored unencrypted until the job finishes, so they must not contain a password.
    public void enqueueClick(ClickEvent clickEvent) {
        String deliveryId = "click " + clickEvent.id();
        enqueueEntry(new KeyedInboxJob(new ClickJob(clickEvent), deliveryId, false, deliveryId));
    }

    /// Enqueues a click as the next turn of its thread. Returns false if a click with `deduplicationKey` was
    /// already enqueued in the channel.
    public boolean enqueueClickOnce(ClickEvent clickEvent, String deduplicationKey) {
        return enqueueEntry(new KeyedInboxJob(
                new ClickJob(clickEvent),
                "once " + deduplicationKey,
                false,
                clickEvent.sender().address().getConversationKey()));
    }

    private boolean enqueueEntry(KeyedInboxJob entry) {
        boolean added = store.enqueueJob(entry, RequestId.getCurrentId(), clock.instant());
        if (added) {
            backgroundTaskScheduler.triggerDueTaskPoll();
        }
        return added;
    }

    /// Returns `message` as it is stored. A message addressed to other users loses its content, because only its
    /// occurrence matters. NUL characters are removed, because PostgreSQL cannot store them.
    private static IncomingMessage sanitizeMessage(IncomingMessage message) {
        return message.addressing() == MessageAddressingMode.TO_OTHERS
                ? new IncomingMessage(message.sender(), message.id(), "", message.addressing(), List.of())
                : message.withText(message.text().replace("\0", "").strip());
    }
}
