package dev.tabletalk.bot.chat.reply;

import java.util.List;
import java.util.Optional;

/// A view with input fields and a submit button.
public record InputForm(View view, List<FormField> fields, ActionButton submit) {
    /// One input field. `hint` may be empty.
    public record FormField(String name, String label, String hint, boolean required, FormInput input) {}

    public sealed interface FormInput {
        record SingleLineInput(String initial) implements FormInput {}

        record MultilineInput(String initial) implements FormInput {}

        /// Never prefilled.
        record PasswordInput() implements FormInput {}

        record SingleSelectInput(List<SelectOption> options, Optional<String> initial) implements FormInput {}

        /// Submits `CHECKED` if it is ticked.
        record CheckboxInput(String caption, boolean initial) implements FormInput {
            public static final String CHECKED = "true";
        }

        record UserSelectInput(List<String> initial) implements FormInput {}

        record ChannelSelectInput(List<String> initial) implements FormInput {}
    }

    public record SelectOption(String value, String label) {}
}
