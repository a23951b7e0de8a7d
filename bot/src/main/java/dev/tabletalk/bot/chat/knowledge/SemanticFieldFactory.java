package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.knowledge.SemanticEntryForm.SemanticFormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.ChannelSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.MultilineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleLineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.core.semantic.KnowledgeBase;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Creates form fields that show properties of the `T` of an entry.
///
/// @param selector returns the entry's `T`, or an empty list if it has none
record SemanticFieldFactory<T>(Function<KnowledgeBase, List<T>> selector) {
    /// Returns a factory for the parts that `partSelector` finds in a `T`.
    <P> SemanticFieldFactory<P> selectParts(Function<T, List<P>> partSelector) {
        return new SemanticFieldFactory<>(entry -> selector.apply(entry).stream()
                .map(partSelector)
                .flatMap(List::stream)
                .toList());
    }

    SemanticFormField createLine(String name, String label, String hint, boolean required, Function<T, String> getter) {
        return new SemanticFormField(
                name,
                label,
                hint,
                required,
                values -> new SingleLineInput(String.join("", values)),
                createReader(getter));
    }

    SemanticFormField createText(String name, String label, String hint, boolean required, Function<T, String> getter) {
        return new SemanticFormField(
                name,
                label,
                hint,
                required,
                values -> new MultilineInput(String.join("", values)),
                createReader(getter));
    }

    /// The first of `options` is the default.
    SemanticFormField createChoice(String name, String label, List<SelectOption> options, Function<T, String> getter) {
        return new SemanticFormField(
                name,
                label,
                "",
                true,
                values -> new SingleSelectInput(
                        options,
                        Optional.of(values.isEmpty() ? options.getFirst().value() : values.getFirst())),
                createReader(getter));
    }

    SemanticFormField createChannels(String hint, boolean required, Function<T, List<String>> getter) {
        return new SemanticFormField(
                "channels",
                "Channels",
                hint,
                required,
                ChannelSelectInput::new,
                selectParts(getter).selector());
    }

    private Function<KnowledgeBase, List<String>> createReader(Function<T, String> getter) {
        return entry -> selector.apply(entry).stream().map(getter).toList();
    }
}
