package dev.tabletalk.bot.chat.inbox;

/// Executes inbox jobs.
public interface InboxJobHandler {
    /// Executes `job`. If this throws or the process crashes, it is called again with the same job.
    void handleJob(InboxJob job, JobExecutionContext jobContext);

    /// Notifies the sender that `job` has failed and will not be retried.
    void sendFailureNotice(InboxJob job);
}
