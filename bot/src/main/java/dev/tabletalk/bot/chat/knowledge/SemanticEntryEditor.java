package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.knowledge.SemanticEntryForm.InvalidFormValuesException;
import dev.tabletalk.bot.chat.knowledge.SemanticEntryForm.SemanticFormValues;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.reply.ProblemMessageFormatter;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseChange;
import dev.tabletalk.bot.service.knowledge.KnowledgeChangeRejectedException;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.bot.service.knowledge.SemanticEditValidator;
import dev.tabletalk.bot.service.knowledge.SemanticEntryDraftStore;
import dev.tabletalk.bot.service.knowledge.SemanticEntryDraftStore.SemanticEntryDraft;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Adds, edits and deletes the workspace's semantic entries of any kind: a form, a preview, then the change.
final class SemanticEntryEditor {
    private static final String ENTRY_CHANGED =
            "Nothing was changed: that entry has been changed, saved or deleted since. Open the list again.";

    private final KnowledgeService knowledgeService;
    private final SemanticEntryDraftStore drafts;
    private final SemanticEntryPreviewer previewer;
    private final Clock clock;

    SemanticEntryEditor(
            KnowledgeService knowledgeService,
            SemanticEntryDraftStore drafts,
            SemanticEntryPreviewer previewer,
            Clock clock) {
        this.knowledgeService = knowledgeService;
        this.drafts = drafts;
        this.previewer = previewer;
        this.clock = clock;
    }

    ClickResponse openNewEntryForm(DatabaseGrant admin, SemanticEntryKind kind) {
        return openForm(admin, kind, Optional.empty(), "");
    }

    ClickResponse openEditForm(DatabaseGrant admin, String entryId) {
        SemanticEntry entry = requireEntry(knowledgeService.loadSnapshot(admin), entryId);
        return openForm(admin, entry.kind(), Optional.of(entry), entryId);
    }

    ClickResponse reopenDraftForm(DatabaseGrant admin, String draftId) {
        SemanticEntryDraft draft = requireDraft(admin, draftId);
        return openForm(admin, draft.entry().kind(), Optional.of(draft.entry()), draft.editedEntryId());
    }

    /// Validates the submitted entry and shows its figures, or keeps the form open with the error.
    ///
    /// @param editedEntryId empty for a new entry
    ClickResponse previewEntry(
            DatabaseGrant admin, SemanticEntryKind kind, String editedEntryId, ClickEvent submission) {
        SemanticEntryForm form = SemanticEntryForms.findForm(kind).orElseThrow();
        try {
            SemanticEntry entry = form.parseEntry(new SemanticFormValues(submission.fields()));
            KnowledgeBaseSnapshot snapshot = knowledgeService.loadSnapshot(admin);
            var draft = new SemanticEntryDraft(
                    UUID.randomUUID(), entry, editedEntryId, findReplacedEntries(snapshot, entry, editedEntryId));
            KnowledgeBaseSnapshot edited = applyDraft(snapshot, draft);
            SemanticEditValidator.findNewProblem(snapshot, edited, admin).ifPresent(problem -> {
                throw new InvalidFormValuesException(
                        problem.entry().equals(entry)
                                ? problem.cause()
                                : "This would break " + describeEntry(problem.entry()) + ". " + problem.cause());
            });
            List<ReplyPart> figures = previewer.renderFigures(admin, edited, entry);
            drafts.addDraft(KnowledgeService.getScope(admin), draft, clock.instant());
            return new ShowViewResponse(renderPreview(admin, draft, figures));
        } catch (InvalidFormValuesException | KnowledgeChangeRejectedException e) {
            return new FormErrorsResponse(Map.of(form.errorField(), String.valueOf(e.getMessage())));
        } catch (OutageException e) {
            return new FormErrorsResponse(
                    Map.of(form.errorField(), ProblemMessageFormatter.formatProblem(e.toProblem())));
        }
    }

    ClickResponse saveDraft(DatabaseGrant admin, String draftId) {
        SemanticEntryDraft draft = requireDraft(admin, draftId);
        KnowledgeBaseChange change = knowledgeService.applyKnowledgeEdit(
                admin,
                (draft.replacedEntries().isEmpty() ? "Added " : "Changed ") + describeEntry(draft.entry()) + ":\n"
                        + SemanticEntryListScreen.formatEntry(draft.entry()),
                before -> applyDraft(before, draft),
                UnaryOperator.identity());
        drafts.deleteDraft(draft);
        return renderResult(admin, "Saved", draft.entry(), change);
    }

    ClickResponse confirmDeletion(DatabaseGrant admin, String entryId) {
        SemanticEntry entry = requireEntry(knowledgeService.loadSnapshot(admin), entryId);
        return new ShowViewResponse(new View(
                "Delete " + entry.kind().getNoun(),
                List.of(
                        ReplyPart.createParagraph(
                                "Delete " + describeEntry(entry) + " from " + admin.getDatabaseName() + "?"),
                        SemanticEntryListScreen.renderEntry(entry),
                        ReplyPart.createButtonGroup(
                                KnowledgeScreenAction.DELETE_ENTRY.createButton("Delete it", admin, entryId),
                                SemanticEntryListScreen.createListButton(admin, entry.kind())))));
    }

    ClickResponse deleteEntry(DatabaseGrant admin, String entryId) {
        SemanticEntry entry = requireEntry(knowledgeService.loadSnapshot(admin), entryId);
        KnowledgeBaseChange change = knowledgeService.applyKnowledgeEdit(
                admin,
                "Deleted " + describeEntry(entry) + ":\n" + SemanticEntryListScreen.formatEntry(entry),
                before -> before.withoutSemanticEntries(List.of(requireEntry(before, entryId))),
                UnaryOperator.identity());
        return renderResult(admin, "Deleted", entry, change);
    }

    private static ClickResponse openForm(
            DatabaseGrant admin, SemanticEntryKind kind, Optional<SemanticEntry> entry, String editedEntryId) {
        return new ShowFormClickResponse(SemanticEntryForms.findForm(kind)
                .orElseThrow()
                .buildInputForm(
                        (editedEntryId.isEmpty() ? "Add " : "Edit ") + kind.getNoun(),
                        entry,
                        KnowledgeScreenAction.PREVIEW_ENTRY.createButton(
                                "Preview", admin, kind + "/" + editedEntryId)));
    }

    /// Throws [KnowledgeChangeRejectedException] if the draft would replace other entries than its
    /// preview showed.
    private static KnowledgeBaseSnapshot applyDraft(KnowledgeBaseSnapshot snapshot, SemanticEntryDraft draft) {
        List<SemanticEntry> replacedEntries = findReplacedEntries(snapshot, draft.entry(), draft.editedEntryId());
        if (!Set.copyOf(replacedEntries).equals(Set.copyOf(draft.replacedEntries()))) {
            throw new KnowledgeChangeRejectedException(ENTRY_CHANGED);
        }
        KnowledgeBaseSnapshot remainder = snapshot.withoutSemanticEntries(replacedEntries);
        // Merging replaces all entries of a name, so those that stay are merged again.
        return remainder.mergeSemanticEntries(
                Stream.concat(streamConflictingEntries(remainder, draft.entry()), Stream.of(draft.entry()))
                        .toList());
    }

    /// An edit that keeps the name and channels replaces only the edited entry, because an imported
    /// dimension can have one entry for each of several tables.
    private static List<SemanticEntry> findReplacedEntries(
            KnowledgeBaseSnapshot snapshot, SemanticEntry entry, String editedEntryId) {
        if (editedEntryId.isEmpty()) {
            return streamConflictingEntries(snapshot, entry).toList();
        }
        SemanticEntry editedEntry = requireEntry(snapshot, editedEntryId);
        return editedEntry.getConflictKeys().equals(entry.getConflictKeys())
                ? List.of(editedEntry)
                : Stream.concat(Stream.of(editedEntry), streamConflictingEntries(snapshot, entry))
                        .distinct()
                        .toList();
    }

    private static Stream<SemanticEntry> streamConflictingEntries(KnowledgeBaseSnapshot snapshot, SemanticEntry entry) {
        return snapshot.semanticSources().chatEntries().stream().filter(entry::conflictsWith);
    }

    private static SemanticEntry requireEntry(KnowledgeBaseSnapshot snapshot, String entryId) {
        return snapshot.semanticSources().chatEntries().stream()
                .filter(entry -> SemanticEntryListScreen.computeEntryId(entry).equals(entryId))
                .findFirst()
                .orElseThrow(() -> new KnowledgeChangeRejectedException(ENTRY_CHANGED));
    }

    private SemanticEntryDraft requireDraft(DatabaseGrant admin, String draftId) {
        return drafts.findDraft(KnowledgeService.getScope(admin), draftId)
                .orElseThrow(() -> new KnowledgeChangeRejectedException(ENTRY_CHANGED));
    }

    private static View renderPreview(DatabaseGrant admin, SemanticEntryDraft draft, List<ReplyPart> figures) {
        List<ReplyPart> parts = new ArrayList<>();
        parts.add(ReplyPart.createNote("Nothing is saved yet."));
        parts.add(SemanticEntryListScreen.renderEntry(draft.entry()));
        parts.addAll(figures);
        for (SemanticEntry replacedEntry : draft.replacedEntries()) {
            parts.add(ReplyPart.createWarning("This replaces " + describeEntry(replacedEntry) + ":"));
            parts.add(SemanticEntryListScreen.renderEntry(replacedEntry));
        }
        parts.add(ReplyPart.createButtonGroup(
                KnowledgeScreenAction.SAVE_ENTRY.createButton("Save", admin, draft.id()),
                KnowledgeScreenAction.REVISE_ENTRY.createButton("Edit", admin, draft.id())));
        return new View("Preview", parts);
    }

    private static ClickResponse renderResult(
            DatabaseGrant admin, String verb, SemanticEntry entry, KnowledgeBaseChange change) {
        List<ReplyPart> parts = new ArrayList<>();
        parts.add(
                ReplyPart.createParagraph(verb + " " + describeEntry(entry) + " of " + admin.getDatabaseName() + "."));
        parts.addAll(VerifiedQuestionSuspensionNotifier.renderSuspensionNotice(change, admin));
        parts.add(ReplyPart.createButtonGroup(SemanticEntryListScreen.createListButton(admin, entry.kind())));
        return new ShowViewResponse(new View(verb, parts));
    }

    private static String describeEntry(SemanticEntry entry) {
        return "the " + entry.kind().getNoun() + " " + KnowledgeEntryFormatter.quoteText(entry.name());
    }
}
