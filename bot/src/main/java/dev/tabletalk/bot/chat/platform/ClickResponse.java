package dev.tabletalk.bot.chat.platform;

import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.View;
import java.util.Map;

/// The response to a click, visible only to the user who clicked.
public sealed interface ClickResponse {
    /// Shows nothing, and closes the form if there is one.
    record EmptyClickResponse() implements ClickResponse {}

    record NoticeResponse(String text) implements ClickResponse {}

    record ShowViewResponse(View view) implements ClickResponse {}

    record ShowFormClickResponse(InputForm form) implements ClickResponse {}

    /// Keeps the form open and shows `errors`, which maps field names to messages.
    record FormErrorsResponse(Map<String, String> errors) implements ClickResponse {}
}
