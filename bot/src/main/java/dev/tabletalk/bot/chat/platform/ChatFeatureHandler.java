package dev.tabletalk.bot.chat.platform;

import java.util.Optional;

/// A part of the bot with its own text commands and buttons, such as administration or schedules.
public interface ChatFeatureHandler {
    /// Runs `message` and returns true if it is one of this feature's commands. Otherwise returns false and has
    /// no effect. Called from an inbox job.
    default boolean tryHandleCommand(IncomingMessage message) {
        return false;
    }

    /// Reacts to a message that no feature handled as a command, before it is answered as a question.
    default void observeQuestion(IncomingMessage message) {}

    /// Handles a click. Returns empty if its action belongs to another feature.
    Optional<ClickResponse> handleClick(ClickEvent clickEvent);

    /// Runs the slow part of a click that this feature queued in the inbox, and returns false for any other click.
    /// It may run a second time after a crash.
    default boolean handleDeferredClick(ClickEvent clickEvent) {
        return false;
    }
}
