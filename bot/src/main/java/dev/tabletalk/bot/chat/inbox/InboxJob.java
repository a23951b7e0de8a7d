package dev.tabletalk.bot.chat.inbox;

import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.MessageSender;

/// A message or click that has been acknowledged and is not yet processed.
public sealed interface InboxJob {
    MessageSender getSender();

    record MessageJob(IncomingMessage message) implements InboxJob {
        @Override
        public MessageSender getSender() {
            return message.sender();
        }
    }

    record ClickJob(ClickEvent click) implements InboxJob {
        @Override
        public MessageSender getSender() {
            return click.sender();
        }
    }
}
