package dev.tabletalk.bot.adapter.slack;

import dev.tabletalk.bot.adapter.slack.web.SlackInstallationStore;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.config.SettingsLoader;
import dev.tabletalk.bot.service.config.SlackSettings;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import io.javalin.Javalin;
import java.time.ZoneId;
import java.util.List;

/// Runs the Slack adapter in isolation, between a fake workspace and a [RecordingChatHandler].
final class SlackAdapterFixture implements AutoCloseable {
    static final TemporaryDatabase STATE_DATABASE = TestDatabaseFactory.createDatabase("");
    private static final SlackInstallationStore STORE = new SlackInstallationStore(StateDatabase.openDatabase(
            SettingsLoader.parse("[state]\nurl = \"%s\"\nencryption_key = \"%s\""
                            .formatted(STATE_DATABASE.getOwnerUrl(), "k".repeat(32)))
                    .state()));

    final LoopbackSlack slack;
    final RecordingChatHandler chat = new RecordingChatHandler();
    final ChatPlatform platform;
    final String userId;
    final String channelId;

    private final SlackAdapter adapter;
    private final Javalin httpServer;

    SlackAdapterFixture() {
        this(new LoopbackSlack());
    }

    SlackAdapterFixture(LoopbackSlack slack) {
        this(slack, slack.getSettingsToml(), List.of());
    }

    SlackAdapterFixture(LoopbackSlack slack, String toml, List<String> allowedWorkspaceIds) {
        this.slack = slack;
        adapter = new SlackAdapter(parseSlackSettings(toml), allowedWorkspaceIds, STORE);
        platform = adapter.getPlatform();
        httpServer = Javalin.create(config -> adapter.startListening(chat, config.routes))
                .start("127.0.0.1", 0);
        slack.connectToBot(httpServer.port());
        userId = slack.addUser("Ada", ChatUserRole.MEMBER, ZoneId.of("Asia/Bangkok"));
        channelId = slack.addChannel("sales", userId);
    }

    static SlackSettings parseSlackSettings(String toml) {
        return SettingsLoader.parse(toml).slack().orElseThrow();
    }

    static ChatThreadAddress toThreadAddress(ConversationAddress address) {
        return new ChatThreadAddress(address.channel(), address.thread().orElse(""));
    }

    int getPort() {
        return httpServer.port();
    }

    /// Mentions the bot in a new top-level message from `userId`, and returns the sender that the adapter
    /// reported.
    MessageSender sendMention() {
        slack.mentionBot(userId, channelId, "revenue?");
        return getLastSender();
    }

    MessageSender getLastSender() {
        return chat.messages.getLast().sender();
    }

    /// Posts `parts` in a new thread, and returns the message as users see it.
    RenderedChatContent postReply(ReplyPart... parts) {
        ConversationAddress address = sendMention().address();
        platform.postMessage(address, new Reply(List.of(parts)));
        return slack.awaitReply(toThreadAddress(address));
    }

    int getCallCount(String method) {
        return slack.getCallCounts().getOrDefault(method, 0);
    }

    @Override
    public void close() {
        adapter.close();
        httpServer.stop();
        slack.close();
    }
}
