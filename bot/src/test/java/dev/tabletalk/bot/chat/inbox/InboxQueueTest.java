package dev.tabletalk.bot.chat.inbox;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.bot.chat.inbox.InboxJob.MessageJob;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.config.StateDatabaseSettings;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.bot.service.job.BackgroundTaskScheduler;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Tests the inbox on real PostgreSQL and db-scheduler, with a handler whose behaviour each test sets.
class InboxQueueTest {
    private static final AtomicInteger WORKSPACE_COUNTER = new AtomicInteger();
    private static final TemporaryDatabase DATABASE = TestDatabaseFactory.createDatabase("");
    private static final StateDatabase STATE = StateDatabase.openDatabase(new StateDatabaseSettings(
            Optional.of(DatabaseLogin.parse(DATABASE.getOwnerUrl())),
            Path.of("unused"),
            Optional.empty(),
            Duration.ofDays(1)));
    private static final InboxStore STORE = new InboxStore(STATE.getJdbi());

    private final WorkspaceId workspace = createWorkspaceId();
    private final BlockingQueue<String> handledIds = new LinkedBlockingQueue<>();
    private final Semaphore handlerPermits = new Semaphore(0);
    private final List<BackgroundTaskScheduler> replicas = new ArrayList<>();
    private volatile BiConsumer<IncomingMessage, JobExecutionContext> handlerBehaviour = (_, _) -> {};
    private final InboxQueue inboxQueue = startReplica();

    @AfterEach
    void stopReplicas() {
        handlerPermits.release(1000);
        replicas.forEach(BackgroundTaskScheduler::close);
        DATABASE.executeSql("DELETE FROM workspaces; DELETE FROM scheduled_tasks");
    }

    @AfterAll
    static void closeStateDatabase() {
        STATE.close();
    }

    @Test
    void handlesRedeliveredMessageOnceAndDeletesItsText() throws InterruptedException {
        IncomingMessage message = createMessage("a", "1", MessageAddressingMode.TO_BOT);
        inboxQueue.enqueueMessage(message);
        inboxQueue.enqueueMessage(message);
        assertThat(awaitNextHandledId()).isEqualTo("1");
        awaitEmptyInbox();
        inboxQueue.enqueueMessage(message);
        awaitEmptyInbox();

        assertThat(handledIds).isEmpty();
        assertThat(DATABASE.queryRows("SELECT delivery, job FROM inbox")).containsExactly(Arrays.asList("1", null));
    }

    @Test
    void ordersJobsPerThreadAcrossReplicasWithoutBlockingOtherThreads() throws InterruptedException {
        InboxQueue secondInbox = startReplica();
        handlerBehaviour =
                (message, _) -> blockHandlerConditionally(message.id().equals("0"));
        List<String> turns = IntStream.range(0, 12).mapToObj(String::valueOf).toList();
        turns.forEach(id -> (id.hashCode() % 2 == 0 ? inboxQueue : secondInbox)
                .enqueueMessage(createMessage("slow", id, MessageAddressingMode.TO_BOT)));
        inboxQueue.enqueueMessage(createMessage("quick", "elsewhere", MessageAddressingMode.TO_BOT));

        assertThat(awaitNextHandledId()).isEqualTo("elsewhere");
        handlerPermits.release();
        awaitEmptyInbox();
        assertThat(handledIds).containsExactlyElementsOf(turns);
    }

    @Test
    void discardsUnrelatedThreadMessagesAndTextAddressedToOtherUsers() {
        handlerBehaviour = (_, _) -> blockHandlerConditionally(true);
        inboxQueue.enqueueMessage(createMessage("theirs", "1", MessageAddressingMode.TO_NOBODY));
        inboxQueue.enqueueMessage(createMessage("ours", "2", MessageAddressingMode.TO_BOT));
        inboxQueue.enqueueMessage(createMessage("ours", "3", MessageAddressingMode.TO_OTHERS));

        assertThat(DATABASE.queryRows("SELECT delivery, job->'content'->>'text' FROM inbox ORDER BY id"))
                .containsExactly(List.of("2", "text of 2"), List.of("3", ""));
    }

    @ParameterizedTest
    @CsvSource({
        "TO_NOBODY, TO_BOT, true",
        "TO_NOBODY, TO_BOT, false",
        "TO_BOT, TO_NOBODY, true",
        "TO_BOT, TO_NOBODY, false"
    })
    void answersOnceWhenDeliveredAsThreadReplyAndMention(
            MessageAddressingMode first, MessageAddressingMode second, boolean classifiedAsFollowUp) {
        var answerCount = new AtomicInteger();
        handlerBehaviour = (message, jobContext) -> {
            if (message.isNotAddressedToBot() && !classifiedAsFollowUp) {
                jobContext.markJobSkipped();
            } else if (message.id().equals("twice")) {
                answerCount.incrementAndGet();
            }
        };
        inboxQueue.enqueueMessage(createMessage("a", "opening", MessageAddressingMode.TO_BOT));
        inboxQueue.enqueueMessage(createMessage("a", "twice", first));
        inboxQueue.enqueueMessage(createMessage("a", "twice", second));
        awaitEmptyInbox();

        assertThat(answerCount).hasValue(1);
    }

    @Test
    void sendsFailureNoticeForPoisonMessageAndContinuesThread() throws InterruptedException {
        handlerBehaviour = (message, _) -> {
            if (message.id().equals("poison")) {
                throw new StackOverflowError();
            }
        };
        inboxQueue.enqueueMessage(createMessage("a", "poison", MessageAddressingMode.TO_BOT));
        inboxQueue.enqueueMessage(createMessage("a", "next", MessageAddressingMode.TO_BOT));

        assertThat(List.of(awaitNextHandledId(), awaitNextHandledId())).containsExactly("sorry", "next");
    }

    @Test
    void retriesTransientOutageAndKeepsAdmittedFlag() throws InterruptedException {
        handlerBehaviour = (_, jobContext) -> {
            if (!jobContext.wasJobAdmitted()) {
                jobContext.markJobAdmitted();
                throw new MessageDeliveryException("ratelimited", true);
            }
        };
        inboxQueue.enqueueMessage(createMessage("a", "1", MessageAddressingMode.TO_BOT));

        assertThat(awaitNextHandledId()).isEqualTo("1");
    }

    @Test
    void preventsBusyWorkspaceFromStarvingOtherWorkspaces() throws InterruptedException {
        handlerBehaviour = (message, _) ->
                blockHandlerConditionally(message.sender().getWorkspaceId().equals(workspace));
        IntStream.range(0, BackgroundTaskScheduler.MAX_CONCURRENT_TASKS + 20)
                .forEach(n -> inboxQueue.enqueueMessage(
                        createMessage("thread " + n, "busy " + n, MessageAddressingMode.TO_BOT)));
        var otherWorkspaceSender = new MessageSender(
                "U1",
                new ConversationAddress(createWorkspaceId(), ConversationKind.DIRECT, "D1", Optional.empty(), ""));
        inboxQueue.enqueueMessage(
                new IncomingMessage(otherWorkspaceSender, "quiet", "?", MessageAddressingMode.TO_BOT, List.of()));

        assertThat(awaitNextHandledId()).isEqualTo("quiet");
        handlerPermits.release(1000);
        awaitEmptyInbox();
        assertThat(handledIds)
                .hasSize(BackgroundTaskScheduler.MAX_CONCURRENT_TASKS + 20)
                .doesNotHaveDuplicates();
    }

    @Test
    void resumesUnfinishedJobOnAnotherReplicaAfterShutdown() throws InterruptedException {
        var started = new CountDownLatch(1);
        handlerBehaviour = (_, jobContext) -> {
            boolean firstAttempt = started.getCount() > 0;
            started.countDown();
            blockHandlerConditionally(firstAttempt);
            jobContext.verifyOwnership();
        };
        inboxQueue.enqueueMessage(createMessage("a", "1", MessageAddressingMode.TO_BOT));
        started.await();
        replicas.removeFirst().close();
        assertThat(handledIds).isEmpty();
        startReplica();

        assertThat(awaitNextHandledId()).isEqualTo("1");
    }

    @Test
    void preventsDuplicateAnswerAfterOwnershipLoss() throws InterruptedException {
        var startedAttempts = new Semaphore(0);
        handlerBehaviour = (_, jobContext) -> {
            startedAttempts.release();
            blockHandlerConditionally(true);
            jobContext.verifyOwnership();
        };
        inboxQueue.enqueueMessage(createMessage("a", "1", MessageAddressingMode.TO_BOT));
        startedAttempts.acquire();
        DATABASE.executeSql("UPDATE scheduled_tasks SET picked = false, version = version + 1");
        startedAttempts.acquire();
        handlerPermits.release(2);
        awaitEmptyInbox();
        replicas.removeFirst().close();

        assertThat(handledIds).containsExactly("1");
    }

    private InboxQueue startReplica() {
        var backgroundTaskScheduler = new BackgroundTaskScheduler(STATE.getDataSource(), Duration.ofMillis(200));
        backgroundTaskScheduler.registerTask(new InboxWorker(STORE, backgroundTaskScheduler, new InboxJobHandler() {
                    @Override
                    public void handleJob(InboxJob job, JobExecutionContext jobContext) {
                        IncomingMessage message = ((MessageJob) job).message();
                        handlerBehaviour.accept(message, jobContext);
                        handledIds.add(message.id());
                    }

                    @Override
                    public void sendFailureNotice(InboxJob job) {
                        handledIds.add("sorry");
                    }
                })
                .createSchedulerTask());
        backgroundTaskScheduler.startScheduler();
        replicas.add(backgroundTaskScheduler);
        return new InboxQueue(STORE, backgroundTaskScheduler, Clock.systemUTC());
    }

    private void blockHandlerConditionally(boolean condition) {
        try {
            handlerPermits.acquire(condition ? 1 : 0);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private IncomingMessage createMessage(String thread, String id, MessageAddressingMode addressing) {
        var conversationAddress =
                new ConversationAddress(workspace, ConversationKind.SHARED, "C1", Optional.of(thread), "");
        return new IncomingMessage(
                new MessageSender("U1", conversationAddress), id, "text of " + id, addressing, List.of());
    }

    private String awaitNextHandledId() throws InterruptedException {
        return requireNonNull(handledIds.poll(60, TimeUnit.SECONDS), "No job was handled within 60 s");
    }

    private static void awaitEmptyInbox() {
        await("the inbox is empty")
                .until(() -> DATABASE.queryRows("SELECT 1 FROM scheduled_tasks").isEmpty());
    }

    private static WorkspaceId createWorkspaceId() {
        return new WorkspaceId(PlatformKind.SLACK, "T" + WORKSPACE_COUNTER.incrementAndGet());
    }
}
