package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticEntry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Describes how the entries of one kind are shown and edited.
///
/// @param explanation what an entry of the kind does
/// @param errorField the name of the field at which to show an error that concerns the whole entry
/// @param entryFactory builds an entry from submitted values
record SemanticEntryForm(
        String explanation,
        List<SemanticFormField> fields,
        String errorField,
        Function<SemanticFormValues, KnowledgeBase> entryFactory) {
    /// One field. `inputFactory` creates its input from an entry's values, which `valueReader` reads.
    record SemanticFormField(
            String name,
            String label,
            String hint,
            boolean required,
            Function<List<String>, FormInput> inputFactory,
            Function<KnowledgeBase, List<String>> valueReader) {}

    /// The values of a form by field name.
    record SemanticFormValues(Map<String, List<String>> valuesByField) {
        List<String> getValues(String field) {
            return valuesByField.getOrDefault(field, List.of());
        }

        String getText(String field) {
            return KnowledgeEntryFormatter.stripCodeFence(String.join("", getValues(field)))
                    .strip();
        }

        Optional<String> findText(String field) {
            return Optional.of(getText(field)).filter(text -> !text.isEmpty());
        }

        List<String> splitText(String field) {
            return Stream.of(getText(field).split(",", -1))
                    .map(String::strip)
                    .filter(item -> !item.isEmpty())
                    .toList();
        }
    }

    /// Thrown by `entryFactory` if the values do not form an entry.
    static final class InvalidFormValuesException extends RuntimeException {
        InvalidFormValuesException(String message) {
            super(message);
        }
    }

    InputForm buildInputForm(String title, Optional<SemanticEntry> entry, ActionButton submit) {
        SemanticFormValues values = entry.map(this::readValues).orElseGet(() -> new SemanticFormValues(Map.of()));
        return new InputForm(
                new View(title, List.of(ReplyPart.createParagraph(explanation))),
                fields.stream()
                        .map(field -> new FormField(
                                field.name(),
                                field.label(),
                                field.hint(),
                                field.required(),
                                field.inputFactory().apply(values.getValues(field.name()))))
                        .toList(),
                submit);
    }

    /// Builds an entry under the rules of a knowledge file. Throws [InvalidFormValuesException] if it
    /// breaks one.
    SemanticEntry parseEntry(SemanticFormValues values) {
        try {
            return KnowledgeFileCodec.parseEntries(KnowledgeFileCodec.serializeKnowledge(entryFactory.apply(values)))
                    .stream()
                    .findFirst()
                    .orElseThrow(() -> new InvalidFormValuesException("This field cannot be empty."));
        } catch (OperatorConfigurationException e) {
            throw new InvalidFormValuesException("Not valid: " + KnowledgeFileCodec.getErrorReason(e));
        }
    }

    /// Returns whether the form has a field for everything that `entry` declares.
    boolean canEditEntry(SemanticEntry entry) {
        try {
            return entryFactory.apply(readValues(entry)).equals(entry.fragment());
        } catch (InvalidFormValuesException _) {
            return false;
        }
    }

    private SemanticFormValues readValues(SemanticEntry entry) {
        return new SemanticFormValues(fields.stream()
                .collect(Collectors.toMap(
                        SemanticFormField::name, field -> field.valueReader().apply(entry.fragment()))));
    }
}
