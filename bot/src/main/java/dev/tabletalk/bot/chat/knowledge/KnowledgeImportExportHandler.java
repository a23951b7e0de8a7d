package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAttachment;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.MultilineInput;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.knowledge.DateValidationResult;
import dev.tabletalk.bot.service.knowledge.DateValidationResult.DateRangeWarning;
import dev.tabletalk.bot.service.knowledge.DateValidationResult.StaleDateRange;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseChange;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.bot.service.knowledge.RelativeDateValidator;
import dev.tabletalk.bot.service.knowledge.SemanticEditValidator;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import dev.tabletalk.core.semantic.SemanticEntryConverter;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.text.TextFormatter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/// Exports a database's knowledge to a file and imports it from one.
final class KnowledgeImportExportHandler {
    private static final String FILE_FIELD = "file";
    private static final String IMPORT_ERROR_PREFIX = "Nothing was imported. ";
    private static final int MAX_LISTED_WARNINGS = 10;

    private final KnowledgeService knowledgeService;
    private final AuditLog audit;
    private final ChatPlatformRegistry chatPlatformRegistry;

    KnowledgeImportExportHandler(
            KnowledgeService knowledgeService, AuditLog audit, ChatPlatformRegistry chatPlatformRegistry) {
        this.knowledgeService = knowledgeService;
        this.audit = audit;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    /// Sends the knowledge file to the direct chat of `admin`, and returns the summary to post there.
    Reply exportKnowledge(DatabaseGrant admin) {
        KnowledgeBaseSnapshot snapshot = knowledgeService.loadSnapshot(admin);
        Set<SemanticEntry> withheldEntries = WithheldEntryFinder.findWithheldEntries(snapshot.semanticSources(), admin);
        List<SemanticEntry> readableEntries = snapshot.semanticSources().mergeEntries().stream()
                .filter(entry -> !withheldEntries.contains(entry))
                .toList();
        KnowledgeBase knowledgeBase = snapshot.toActiveKnowledge()
                .withSemanticModel(
                        SemanticEntryConverter.combineEntries(readableEntries).getSemanticModel());
        audit.recordAdminChange(
                admin.getPrincipal(), admin.getDatabaseName(), "Exported " + describeContents(knowledgeBase));
        ChatPlatform platform =
                chatPlatformRegistry.getPlatform(admin.getPrincipal().workspace());
        String fileName = admin.getDatabaseName().replaceAll("[^\\p{L}\\p{N}_]+", "-") + "-knowledge.yaml";
        try {
            Path file = Files.createTempFile("knowledge", ".yaml");
            try {
                Files.writeString(file, KnowledgeFileCodec.serializeKnowledge(knowledgeBase));
                platform.sendFile(platform.resolveDirectChat(MessageSender.of(admin.getPrincipal())), fileName, file);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Suspended questions are omitted, because importing the file would reactivate them without review.
        int suspendedCount =
                snapshot.entries().size() - knowledgeBase.getVerifiedQuestions().size();
        return Reply.ofText("Exported " + describeContents(knowledgeBase) + " of " + admin.getDatabaseName() + "."
                + (suspendedCount == 0
                        ? ""
                        : " The file leaves out " + TextFormatter.formatCount(suspendedCount, "suspended question")
                                + "."));
    }

    static Reply renderImportInstructions(DatabaseGrant admin) {
        return new Reply(List.of(
                ReplyPart.createParagraph("To import into " + admin.getDatabaseName()
                        + ", send me “import knowledge” with the file attached, or paste its text."),
                ReplyPart.createButtonGroup(KnowledgeScreenAction.OPEN_IMPORT.createButton("Paste the file", admin))));
    }

    static InputForm buildImportForm(DatabaseGrant admin) {
        return new InputForm(
                new View(
                        "Import knowledge",
                        List.of(
                                ReplyPart.createParagraph(
                                        "The file adds to what I know of " + admin.getDatabaseName()
                                                + ", and replaces the entries of the same names. If it is too long to paste, send me “import knowledge” with the file attached."))),
                List.of(new FormField(
                        FILE_FIELD, "Knowledge file", "YAML, as exported.", true, new MultilineInput(""))),
                KnowledgeScreenAction.IMPORT.createButton("Import", admin));
    }

    ClickResponse importPastedText(DatabaseGrant admin, ClickEvent submission) {
        try {
            return new ShowViewResponse(new View("Imported", importText(admin, submission.getFieldText(FILE_FIELD))));
        } catch (OperatorConfigurationException e) {
            return new FormErrorsResponse(Map.of(FILE_FIELD, IMPORT_ERROR_PREFIX + e.getMessage()));
        }
    }

    Reply importAttachment(DatabaseGrant admin, List<MessageAttachment> files) {
        if (files.size() > 1) {
            return Reply.ofText(IMPORT_ERROR_PREFIX + "Please attach one file at a time.");
        }
        ConversationAddress conversationAddress = admin.getPrincipal().requireAddress();
        try {
            byte[] content = chatPlatformRegistry
                    .getPlatform(conversationAddress.workspace())
                    .downloadAttachment(conversationAddress, files.getFirst(), KnowledgeFileCodec.MAX_BYTES);
            return new Reply(importText(admin, KnowledgeFileCodec.decodeUtf8(content)));
        } catch (OperatorConfigurationException e) {
            return Reply.ofText(IMPORT_ERROR_PREFIX + e.getMessage());
        } catch (MessageDeliveryException e) {
            if (e.isRetryable()) {
                throw e;
            }
            return Reply.ofText(IMPORT_ERROR_PREFIX + "I could not fetch the file (" + e.getMessage()
                    + "). Upload it in our direct chat; it can be up to 8 MB.");
        }
    }

    private List<ReplyPart> importText(DatabaseGrant admin, String text) {
        List<String> warnings = new ArrayList<>();
        String fileText = KnowledgeEntryFormatter.stripCodeFence(text);
        KnowledgeBase parsedKnowledge = KnowledgeFileCodec.parseKnowledge(
                fileText, verified -> validateImportedQuestion(admin, verified, warnings));
        List<SemanticEntry> semanticEntries = SemanticEntryConverter.splitKnowledge(parsedKnowledge);
        KnowledgeBaseSnapshot snapshot = knowledgeService.loadSnapshot(admin);
        SemanticEditValidator.findNewProblem(snapshot, snapshot.mergeSemanticEntries(semanticEntries), admin)
                .filter(problem -> semanticEntries.contains(problem.entry()))
                .ifPresent(problem -> {
                    throw new OperatorConfigurationException(KnowledgeFileCodec.describeProblem(fileText, problem));
                });
        var attributedKnowledge = parsedKnowledge.withVerifiedQuestions(parsedKnowledge.getVerifiedQuestions().stream()
                .map(verified ->
                        verified.withDefaultVerifier(admin.getPrincipal().name()))
                .toList());
        KnowledgeBaseChange change = knowledgeService.applyKnowledgeEdit(
                admin,
                "Imported " + describeContents(attributedKnowledge),
                before -> before.mergeSemanticEntries(semanticEntries),
                before -> before.mergeKnowledge(attributedKnowledge));
        List<ReplyPart> parts = new ArrayList<>(List.of(ReplyPart.createParagraph(
                "Imported " + describeContents(attributedKnowledge) + " into " + admin.getDatabaseName() + ".")));
        if (!warnings.isEmpty()) {
            parts.add(ReplyPart.createWarning(KnowledgeEntryFormatter.formatBulletList(warnings, MAX_LISTED_WARNINGS)));
        }
        parts.addAll(VerifiedQuestionSuspensionNotifier.renderSuspensionNotice(change, admin));
        return parts;
    }

    private static Optional<String> validateImportedQuestion(
            DatabaseGrant admin, VerifiedQuestion verified, List<String> warnings) {
        return switch (admin.validateSql(verified.sql())) {
            case ValidationFailure(Problem problem) -> Optional.of("this SQL is refused. " + problem.message());
            case ValidationSuccess(ValidatedQuery query) -> {
                DateValidationResult dateValidation =
                        RelativeDateValidator.validateRelativeDates(verified.question(), query);
                if (dateValidation instanceof DateRangeWarning(String warning)) {
                    warnings.add(KnowledgeEntryFormatter.quoteText(verified.question()) + ": " + warning);
                }
                yield dateValidation instanceof StaleDateRange(String reason)
                        ? Optional.of("this SQL is refused. " + reason)
                        : Optional.empty();
            }
        };
    }

    static String describeContents(KnowledgeBase knowledgeBase) {
        Map<SemanticEntryKind, Long> countByKind = SemanticEntryConverter.splitKnowledge(knowledgeBase).stream()
                .filter(entry -> entry.kind() != SemanticEntryKind.SCOPED_DEFINITION)
                .collect(Collectors.groupingBy(SemanticEntry::kind, TreeMap::new, Collectors.counting()));
        return countByKind.entrySet().stream()
                        .map(count -> TextFormatter.formatCount(
                                        count.getValue(), count.getKey().getNoun()) + ", ")
                        .collect(Collectors.joining())
                + TextFormatter.formatCount(knowledgeBase.getDefinitions().size(), "definition") + " and "
                + TextFormatter.formatCount(knowledgeBase.getVerifiedQuestions().size(), "verified question");
    }
}
