package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleLineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/// Creates the forms, fields and buttons that the admin screens share.
final class AdminFormFactory {
    private AdminFormFactory() {}

    static InputForm createForm(String title, String introduction, ButtonAction saveAction, List<FormField> fields) {
        return new InputForm(
                new View(title, List.of(ReplyPart.createParagraph(introduction))),
                fields,
                new ActionButton("Save", saveAction));
    }

    /// Returns `currentForm` with a warning, to replace a form that was stale when it was submitted.
    static ClickResponse createStaleFormResponse(InputForm currentForm) {
        var warning = ReplyPart.createWarning(
                "Nothing was saved, because these settings changed while your form was open. Here they are as they stand.");
        var view = new View(
                currentForm.view().title(),
                Stream.concat(Stream.of(warning), currentForm.view().parts().stream())
                        .toList());
        return new ShowFormClickResponse(new InputForm(view, currentForm.fields(), currentForm.submit()));
    }

    static FormField createTextField(String name, String label, String hint, String initial) {
        return new FormField(name, label, hint, true, new SingleLineInput(initial));
    }

    static FormField createSelectField(
            String name, String label, String hint, List<SelectOption> options, String initial) {
        return new FormField(name, label, hint, true, new SingleSelectInput(options, Optional.of(initial)));
    }

    static ActionButton createButton(String label, String action, String argument) {
        return new ActionButton(label, new ButtonAction(action, argument));
    }

    /// Parses an integer from `min` to `max`, accepting "5,000" and "5 000" as well as "5000". Returns empty for
    /// any other text.
    static OptionalInt parseIntegerInRange(String text, int min, int max) {
        if (!text.matches("\\d{1,10}|\\d{1,3}([, _]\\d{3}){1,3}")) {
            return OptionalInt.empty();
        }
        long number = Long.parseLong(text.replaceAll("\\D", ""));
        return number >= min && number <= max ? OptionalInt.of((int) number) : OptionalInt.empty();
    }
}
