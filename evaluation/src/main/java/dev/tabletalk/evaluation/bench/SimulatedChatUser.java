package dev.tabletalk.evaluation.bench;

import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import java.time.ZoneId;

/// One simulated user in one channel, who waits for each reply and its chart.
record SimulatedChatUser(LoopbackChatPlatform chat, String userId, String channelId) {
    static SimulatedChatUser createInNewChannel(LoopbackChatPlatform chat, String name) {
        String userId = chat.addUser(name, ChatUserRole.MEMBER, ZoneId.of("UTC"));
        return new SimulatedChatUser(chat, userId, chat.addChannel(name, userId));
    }

    RenderedChatContent askQuestion(String question) {
        return awaitReplyWithChart(chat.mentionBot(userId, channelId, question));
    }

    RenderedChatContent awaitReplyWithChart(ChatThreadAddress chatThreadAddress) {
        RenderedChatContent reply = chat.awaitReply(chatThreadAddress);
        reply.awaitChart();
        return reply;
    }
}
