package dev.tabletalk.bot.adapter.slack.incoming;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.adapter.slack.blocks.SlackViewRenderer;
import dev.tabletalk.bot.adapter.slack.web.SlackException;
import dev.tabletalk.bot.adapter.slack.web.SlackRetryPolicies;
import dev.tabletalk.bot.adapter.slack.web.SlackWorkspaceClient;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.EmptyClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/// Shows the response to one click in a modal, either immediately or by updating a progress modal.
final class SlackModalPresenter {
    private static final String PROGRESS_TEXT = "Working on it…";

    private final SlackWorkspaceClient client;
    private final SlackInteractionOrigin origin;
    private final String externalId = UUID.randomUUID().toString();

    SlackModalPresenter(SlackWorkspaceClient client, SlackInteractionOrigin origin) {
        this.client = client;
        this.origin = origin;
    }

    void openModal(String triggerId, ClickResponse response) {
        showResponse(response, view -> openView(triggerId, view));
    }

    void openProgressModal(String triggerId, CompletableFuture<ClickResponse> pendingResponse) {
        openView(triggerId, SlackViewRenderer.renderProgressModal(PROGRESS_TEXT, externalId));
        BestEffortTaskExecutor.startBackgroundTask(
                "Updating a progress modal", () -> showResponse(pendingResponse.join(), this::updateProgressModal));
    }

    /// Returns the progress modal to push and updates it in the background when `pendingResponse` completes. The
    /// form and its values stay below it in the view stack; closing the modal returns to the form only after a
    /// validation error.
    ObjectNode pushProgressModal(CompletableFuture<ClickResponse> pendingResponse) {
        BestEffortTaskExecutor.startBackgroundTask("Updating a progress modal", () -> {
            ClickResponse response = pendingResponse.join();
            showResponse(
                    response,
                    view -> updateProgressModal(view.put("clear_on_close", !(response instanceof FormErrorsResponse))));
        });
        return SlackViewRenderer.renderProgressModal(PROGRESS_TEXT, externalId);
    }

    /// Replaces the modal `viewId` with the response to a button inside it.
    void replaceModal(
            String viewId,
            Optional<ClickResponse> immediateResponse,
            CompletableFuture<ClickResponse> pendingResponse) {
        Consumer<ObjectNode> update = view -> client.callMethodWithRetry(
                methods -> methods.viewsUpdate(request -> request.viewId(viewId).viewAsString(view.toString())));
        if (immediateResponse.isEmpty()) {
            update.accept(SlackViewRenderer.renderProgressModal(PROGRESS_TEXT, externalId));
            BestEffortTaskExecutor.startBackgroundTask(
                    "Updating a progress modal", () -> showResponse(pendingResponse.join(), update));
        } else if (!(immediateResponse.get() instanceof EmptyClickResponse)) {
            showResponse(immediateResponse.get(), update);
        }
    }

    ObjectNode renderResponse(ClickResponse response) {
        return switch (response) {
            case ShowViewResponse showViewResponse ->
                SlackViewRenderer.renderModal(showViewResponse.view(), origin.toMetadata());
            case ShowFormClickResponse showFormClickResponse ->
                SlackViewRenderer.renderForm(
                        showFormClickResponse.form(),
                        origin.toMetadata(
                                showFormClickResponse.form().submit().action().argument()));
            case NoticeResponse noticeResponse ->
                renderMessageModal(List.of(ReplyPart.createParagraph(noticeResponse.text())));
            case EmptyClickResponse _ -> renderMessageModal(List.of(ReplyPart.createParagraph("Done.")));
            case FormErrorsResponse formErrorsResponse ->
                renderMessageModal(formErrorsResponse.errors().values().stream()
                        .map(ReplyPart::createWarning)
                        .toList());
        };
    }

    private ObjectNode renderMessageModal(List<ReplyPart> parts) {
        return SlackViewRenderer.renderModal(new View("Tabletalk", parts), origin.toMetadata());
    }

    private void showResponse(ClickResponse response, Consumer<ObjectNode> viewSender) {
        try {
            viewSender.accept(renderResponse(response));
        } catch (SlackException e) {
            if (!e.isContentError()) {
                throw e;
            }
            viewSender.accept(
                    response instanceof ShowViewResponse showViewResponse
                            ? SlackViewRenderer.renderModal(
                                    SlackViewRenderer.toPlainTextView(showViewResponse.view()), origin.toMetadata())
                            : renderMessageModal(List.of(ReplyPart.createWarning(
                                    "Slack would not show this screen (" + e.getErrorCode() + ")."))));
        }
    }

    private void openView(String triggerId, ObjectNode view) {
        client.callMethodWithRetry(methods ->
                methods.viewsOpen(request -> request.triggerId(triggerId).viewAsString(view.toString())));
    }

    private void updateProgressModal(ObjectNode view) {
        SlackRetryPolicies.VIEW_NOT_FOUND.executeRunnable(() -> client.callMethodWithRetry(methods ->
                methods.viewsUpdate(request -> request.externalId(externalId).viewAsString(view.toString()))));
    }
}
