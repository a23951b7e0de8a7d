package dev.tabletalk.bot.adapter.slack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.bot.chat.platform.ChatPlatform.ProgressIndicator;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ChartPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.TablePart;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.charts.PngImage;
import dev.tabletalk.core.presentation.DisplayTable;
import dev.tabletalk.core.presentation.DisplayTable.ColumnHeader;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import dev.tabletalk.testkit.slack.LoopbackSlack.SlackReplyEvent;
import dev.tabletalk.testkit.slack.SlackFaultInjector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SlackOutgoingMessageTest {
    private static final byte[] PNG = {(byte) 0x89, 'P', 'N', 'G'};
    private static final ReplyPart FINDING = ReplyPart.createParagraph("North leads.");
    private static final ReplyPart CHART = new ChartPart(new PngImage(PNG), "Revenue", "A bar chart");
    private static final ReplyPart TABLE = new TablePart(new DisplayTable(
            List.of(new ColumnHeader("Region", false), new ColumnHeader("Revenue", true)),
            List.of(List.of("North", "300")),
            1,
            false));
    private static final ReplyPart BUTTON =
            ReplyPart.createButtonGroup(new ActionButton("Show SQL", new ButtonAction("trace", "1")));

    private final SlackAdapterFixture fixture = new SlackAdapterFixture();
    private final LoopbackSlack slack = fixture.slack;
    private final SlackFaultInjector faultInjector = slack.getFaultInjector();

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void addsChartAfterFileProcessing() {
        faultInjector.suspendFileProcessing();
        RenderedChatContent answer = fixture.postReply(FINDING, TABLE, CHART);
        assertThat(answer.getRawPayload()).doesNotContain("slack_file");

        faultInjector.finishProcessingFiles();
        assertThat(answer.awaitChart()).isEqualTo(PNG);
        assertThat(answer.getTable()).hasSize(2);
        assertThat(slack.getChannelMessages(fixture.channelId)).hasSize(1);
    }

    @Test
    void postsAnswerWithoutWaitingForSlowUpload() {
        faultInjector.blockCalls(SlackFaultInjector.UPLOAD);
        RenderedChatContent answer = fixture.postReply(FINDING, CHART);
        faultInjector.unblockCalls(SlackFaultInjector.UPLOAD);

        assertThat(answer.awaitChart()).isEqualTo(PNG);
    }

    @Test
    void notifiesListenersOfAcksRepliesAndCharts() {
        List<Duration> acks = new CopyOnWriteArrayList<>();
        List<SlackReplyEvent> replyEvents = new CopyOnWriteArrayList<>();
        slack.setAckListener(acks::add);
        slack.setReplyListener(replyEvents::add);
        faultInjector.suspendFileProcessing();
        RenderedChatContent answer = fixture.postReply(FINDING, CHART);
        faultInjector.finishProcessingFiles();
        answer.awaitChart();

        assertThat(acks).hasSize(2);
        assertThat(replyEvents).extracting(SlackReplyEvent::hasChart).containsExactly(false, true);
    }

    @Test
    void postsChartSeparatelyWhenUpdateIsRejected() {
        faultInjector.suspendFileProcessing();
        faultInjector.injectApiError("chat.update", 1, "invalid_blocks");
        fixture.postReply(FINDING, TABLE, CHART);
        faultInjector.finishProcessingFiles();

        assertThat(slack.awaitReply(SlackAdapterFixture.toThreadAddress(
                                fixture.getLastSender().address()))
                        .awaitChart())
                .isEqualTo(PNG);
    }

    @Test
    void addsChartWhenFileInfoIsRejected() {
        faultInjector.suspendFileProcessing();
        faultInjector.injectApiError("files.info", 100, "missing_scope");

        RenderedChatContent answer = fixture.postReply(FINDING, CHART);
        await("chat.update was retried while the file is processing")
                .until(() -> fixture.getCallCount("chat.update") > 1);
        faultInjector.finishProcessingFiles();

        assertThat(answer.awaitChart()).isEqualTo(PNG);
        assertThat(slack.getChannelMessages(fixture.channelId)).hasSize(1);
    }

    @Test
    void resendsUnconfirmedPostWhenHistoryIsUnreadable() {
        faultInjector.injectServiceUnavailable("chat.postMessage", 1);
        faultInjector.injectApiError("conversations.replies", 1, "missing_scope");

        assertThat(fixture.postReply(FINDING).getText()).isEqualTo("North leads.");
    }

    @Test
    void postsToUserIdWhenDirectChatCannotBeOpened() {
        faultInjector.injectApiError("conversations.open", 1, "missing_scope");

        ConversationAddress directAddress = fixture.platform.resolveDirectChat(fixture.sendMention());
        fixture.platform.postMessage(directAddress, Reply.ofText("For you"));

        assertThat(directAddress.kind()).isEqualTo(ConversationKind.DIRECT);
        assertThat(slack.awaitPrivateReply(fixture.userId).getText()).isEqualTo("For you");
    }

    @Test
    void sendsRemainingPartsWhenContentIsRejected() {
        faultInjector.injectApiError("files.getUploadURLExternal", 1, "file_type_not_allowed");
        assertThat(fixture.postReply(FINDING, TABLE, CHART).getTable()).hasSize(2);

        faultInjector.rejectBlocks("image");
        assertThat(fixture.postReply(FINDING, TABLE, CHART).getTable()).hasSize(2);

        faultInjector.rejectBlocks("table");
        RenderedChatContent simplifiedMessage = fixture.postReply(FINDING, TABLE, BUTTON);
        assertThat(simplifiedMessage.getText()).isEqualTo("North leads.\nRegion  Revenue\nNorth       300");
        assertThat(simplifiedMessage.getButtonLabels()).containsExactly("Show SQL");

        faultInjector.rejectBlocks("section");
        assertThat(fixture.postReply(ReplyPart.createWarning("<!channel> & all"), TABLE)
                        .getText())
                .contains("<!channel> & all", "North       300");
    }

    @Test
    void truncatesSqlWhenMessageIsTooLong() {
        faultInjector.injectApiError("chat.postMessage", 1, "msg_too_long");

        assertThat(fixture.postReply(FINDING, ReplyPart.createCodeBlock("SELECT 1,\n".repeat(500)))
                        .getText())
                .startsWith("North leads.\nSELECT 1,")
                .endsWith("(shortened from 5,000 characters)");
    }

    @Test
    void retriesPostWithoutDuplicates() {
        faultInjector.injectRateLimit("chat.postMessage", 1, 1);
        fixture.postReply(FINDING);
        faultInjector.injectServiceUnavailable("chat.postMessage", 1);
        fixture.postReply(FINDING);
        faultInjector.dropNextResponse("chat.postMessage");
        fixture.postReply(FINDING);

        assertThat(slack.getChannelMessages(fixture.channelId)).hasSize(3);
        assertThat(fixture.getCallCount("chat.postMessage")).isEqualTo(5);
    }

    @Test
    void retriesEphemeralMessageAndFileAfterTransientFailure(@TempDir Path directory) throws IOException {
        MessageSender sender = fixture.sendMention();
        faultInjector.injectServiceUnavailable("chat.postEphemeral", 1);
        faultInjector.injectServiceUnavailable("files.completeUploadExternal", 1);

        fixture.platform.sendEphemeralMessage(sender, Reply.ofText("Only for you"));
        fixture.platform.sendFile(
                sender.address(), "rows.csv", Files.writeString(directory.resolve("rows.csv"), "a,b"));

        assertThat(slack.awaitPrivateReply(fixture.userId).getText()).isEqualTo("Only for you");
        assertThat(fixture.getCallCount("conversations.open")).isZero();
        assertThat(slack.awaitReply(SlackAdapterFixture.toThreadAddress(sender.address()))
                        .getFileContent())
                .isPresent();
    }

    @Test
    void reportsWhetherDeliveryFailureIsRetryable() {
        faultInjector.injectRateLimit("chat.postMessage", 1, 3600);
        assertThatThrownBy(() -> fixture.postReply(FINDING))
                .hasMessage("ratelimited")
                .matches(e -> ((MessageDeliveryException) e).isRetryable());
        assertThat(fixture.getCallCount("chat.postMessage")).isEqualTo(1);

        faultInjector.injectApiError("chat.postMessage", 1, "is_archived");
        assertThatThrownBy(() -> fixture.postReply(FINDING))
                .hasMessage("is_archived")
                .matches(e -> !((MessageDeliveryException) e).isRetryable());
    }

    @Test
    void clearsThreadStatusWhenSetStatusCompletesAfterAnswer() {
        ConversationAddress address = fixture.sendMention().address();
        ChatThreadAddress thread = SlackAdapterFixture.toThreadAddress(address);
        faultInjector.blockCalls("assistant.threads.setStatus");
        ProgressIndicator indicator = fixture.platform.showProgressIndicator(address);
        awaitStatusCalls(1);
        indicator.replaceWithReply(Reply.ofText("Done"));
        assertThat(slack.awaitReply(thread).getText()).isEqualTo("Done");

        faultInjector.unblockCalls("assistant.threads.setStatus");
        awaitStatusCalls(2);
        slack.awaitStatusCleared(thread);
    }

    @Test
    void showsProgressInThreadsAndDirectChats() {
        slack.sendDirectMessage(fixture.userId, "revenue?");
        for (ConversationAddress address :
                List.of(fixture.getLastSender().address(), fixture.sendMention().address())) {
            ProgressIndicator indicator = fixture.platform.showProgressIndicator(address);
            assertThat(slack.awaitStatus(SlackAdapterFixture.toThreadAddress(address)))
                    .containsIgnoringCase("working");
            indicator.cancelIndicator();
            slack.awaitStatusCleared(SlackAdapterFixture.toThreadAddress(address));
        }
    }

    @Test
    void deliversEphemeralMessageWithOrWithoutThreadReplies() {
        MessageSender firstSender = fixture.sendMention();
        fixture.platform.sendEphemeralMessage(firstSender, Reply.ofText("one"));
        slack.sendFollowUp(fixture.userId, SlackAdapterFixture.toThreadAddress(firstSender.address()), "again");
        fixture.platform.sendEphemeralMessage(fixture.getLastSender(), Reply.ofText("two"));
        faultInjector.injectApiError("chat.postEphemeral", 1, "restricted_action");
        fixture.platform.sendEphemeralMessage(firstSender, Reply.ofText("three"));

        assertThat(slack.awaitPrivateReply(fixture.userId).getRawPayload())
                .contains("one")
                .doesNotContain("thread_ts");
        assertThat(slack.awaitPrivateReply(fixture.userId).getRawPayload()).contains("two", "thread_ts");
        assertThat(slack.awaitReply(slack.getDirectChatAddress(fixture.userId)).getText())
                .isEqualTo("three");
        assertThat(slack.getChannelMessages(fixture.channelId)).isEmpty();
    }

    @Test
    void answersCommandInUnjoinedChannelPrivatelyWithInviteHint() {
        String unjoinedChannel = slack.addChannelWithoutBot("elsewhere", fixture.userId);
        slack.sendSlashCommand(fixture.userId, unjoinedChannel, "/ask", "revenue?");
        ConversationAddress address =
                fixture.platform.startThread(fixture.getLastSender().address(), Reply.ofText("Ada asked: revenue?"));
        fixture.platform.postMessage(address, new Reply(List.of(FINDING, TABLE, CHART, BUTTON)));

        assertThat(slack.awaitPrivateReply(fixture.userId).getText()).isEqualTo("Ada asked: revenue?");
        RenderedChatContent answer = slack.awaitPrivateReply(fixture.userId);
        assertThat(answer.getText()).contains("North leads.", "invite me");
        assertThat(answer.getTable()).hasSize(2);

        slack.clickButton(fixture.userId, answer, "Show SQL");
        ConversationAddress clickAddress =
                fixture.chat.clicks.getLast().sender().address();
        assertThat(fixture.platform.acceptsFiles(clickAddress)).isFalse();
        fixture.platform.postMessage(clickAddress, Reply.ofText("More"));
        assertThat(slack.getChannelMessages(unjoinedChannel)).isEmpty();
    }

    @Test
    void uploadsFileToThread(@TempDir Path directory) throws IOException {
        ConversationAddress address = fixture.sendMention().address();
        fixture.platform.sendFile(address, "result.csv", Files.writeString(directory.resolve("file"), "a,b"));

        assertThat(slack.awaitReply(SlackAdapterFixture.toThreadAddress(address))
                        .getFileContent()
                        .orElseThrow())
                .asString(UTF_8)
                .isEqualTo("a,b");
    }

    private void awaitStatusCalls(int expectedCount) {
        await().until(() -> fixture.getCallCount("assistant.threads.setStatus") >= expectedCount);
    }
}
