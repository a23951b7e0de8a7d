package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/// Maps the action names of admin buttons and forms to handlers. A handler runs only after the user's admin role is
/// verified.
final class AdminActionRegistry {
    static final String DATABASE_REMOVED_MESSAGE = "This workspace no longer has that database.";

    private final Map<String, Function<AdminClickContext, ClickResponse>> handlers = new HashMap<>();
    private final Map<String, Consumer<AdminClickContext>> deferredHandlers = new HashMap<>();

    void registerAction(String action, Function<AdminClickContext, ClickResponse> handler) {
        if (handlers.putIfAbsent(action, handler) != null) {
            throw new IllegalArgumentException("Duplicate handler for action " + action);
        }
    }

    /// Registers `handler` for an action whose argument is the id of one of the workspace's databases.
    void registerDatabaseAction(
            String action, BiFunction<AdminClickContext, WorkspaceDatabase, ClickResponse> handler) {
        registerAction(
                action,
                click -> click.workspace()
                        .findDatabase(click.getActionArgument())
                        .map(workspaceDatabase -> handler.apply(click, workspaceDatabase))
                        .orElseGet(() -> new NoticeResponse(DATABASE_REMOVED_MESSAGE)));
    }

    /// Registers the slow part of `action`, which runs from the inbox after the action's handler has queued the
    /// click.
    void registerDeferredAction(String action, Consumer<AdminClickContext> deferredHandler) {
        deferredHandlers.put(action, deferredHandler);
    }

    Optional<Consumer<AdminClickContext>> findDeferredHandler(String action) {
        return Optional.ofNullable(deferredHandlers.get(action));
    }

    Optional<Function<AdminClickContext, ClickResponse>> findHandler(String action) {
        return Optional.ofNullable(handlers.get(action));
    }
}
