package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.CheckboxInput;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseChange;
import dev.tabletalk.bot.service.knowledge.KnowledgeChangeRejectedException;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.KnowledgeProposalStore;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.bot.service.ratelimit.RateLimitViolation;
import dev.tabletalk.core.guard.TableFilterValidator;
import dev.tabletalk.core.proposal.KnowledgeProposal;
import dev.tabletalk.core.proposal.KnowledgeProposal.ProposedEntry;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntryValidator;
import dev.tabletalk.core.semantic.SemanticEntryValidator.SemanticEntryProblem;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Computes a proposal for an admin, and saves the entries that the admin keeps, one page at a time. A
/// button's subject is `proposalId/offset`.
final class KnowledgeProposalWorkflow {
    /// Keeps a form within the size limit of a Teams card.
    private static final int PAGE_SIZE = 12;

    private static final int MAX_HINT_LENGTH = 700;
    private static final int MAX_NOTES = 10;
    private static final String TITLE = "Proposed metrics";

    private final QueryService queryService;
    private final KnowledgeService knowledgeService;
    private final KnowledgeProposalStore store;
    private final Clock clock;

    /// The items from `offset` that can still be added, by their index in the proposal. An item is one
    /// entry, or the definitions of one dimension on several tables, which are saved together.
    private record ProposalPage(
            String proposalId, int offset, int totalCount, Map<Integer, List<ProposedEntry>> items) {
        int getEndIndex() {
            return Math.min(offset + PAGE_SIZE, totalCount);
        }
    }

    KnowledgeProposalWorkflow(
            QueryService queryService, KnowledgeService knowledgeService, KnowledgeProposalStore store, Clock clock) {
        this.queryService = queryService;
        this.knowledgeService = knowledgeService;
        this.store = store;
        this.clock = clock;
    }

    /// Computes and stores a proposal, which can take minutes, and returns the message that announces
    /// it.
    Reply createProposal(DatabaseGrant admin) {
        Optional<RateLimitViolation> violation = queryService.consumeRequestToken(admin);
        if (violation.isPresent()) {
            return Reply.ofText(violation.get().message());
        }
        KnowledgeProposal proposal = queryService.proposeKnowledge(admin);
        List<String> notes = proposal.notes().stream().limit(MAX_NOTES).toList();
        if (proposal.entries().isEmpty()) {
            return Reply.ofText("I found nothing new to propose for " + admin.getDatabaseName() + ".")
                    .withNotes(notes);
        }
        UUID id = store.addEntries(KnowledgeService.getScope(admin), proposal.entries(), clock.instant());
        return new Reply(List.of(
                        ReplyPart.createParagraph("I propose %s for %s. Nothing applies until you approve it."
                                .formatted(proposal.describeContents(), admin.getDatabaseName())),
                        ReplyPart.createButtonGroup(KnowledgeScreenAction.REVIEW_PROPOSAL.createButton(
                                "Review the proposal", admin, id + "/0"))))
                .withNotes(notes);
    }

    ClickResponse openPage(DatabaseGrant admin, String subject) {
        ProposalPage page = loadPage(admin, subject);
        if (page.items().isEmpty()) {
            return renderResult(
                    admin, page, List.of(ReplyPart.createParagraph("Nothing on this page is left to approve.")));
        }
        List<FormField> fields = page.items().entrySet().stream()
                .map(item -> createField(item.getKey(), item.getValue()))
                .toList();
        var view = new View(
                TITLE,
                List.of(
                        ReplyPart.createParagraph(
                                "Page %d of %d for %s. Check each entry against its figure, and leave a tick only on what is right."
                                        .formatted(
                                                page.offset() / PAGE_SIZE + 1,
                                                Math.ceilDiv(page.totalCount(), PAGE_SIZE),
                                                admin.getDatabaseName())),
                        ReplyPart.createNote("The figures were computed with all proposed table filters applied. "
                                + "You can edit an approved entry under Metrics and filters.")));
        return new ShowFormClickResponse(new InputForm(
                view, fields, KnowledgeScreenAction.APPROVE_PROPOSAL.createButton("Approve", admin, subject)));
    }

    /// Saves the kept entries of one page in one transaction, or keeps the form open with the error.
    ClickResponse approvePage(DatabaseGrant admin, String subject, ClickEvent submission) {
        ProposalPage page = loadPage(admin, subject);
        List<ProposedEntry> keptEntries = page.items().entrySet().stream()
                .filter(item ->
                        submission.getFieldText(formatFieldName(item.getKey())).equals(CheckboxInput.CHECKED))
                .flatMap(item -> item.getValue().stream())
                .toList();
        if (keptEntries.isEmpty()) {
            return renderResult(admin, page, List.of(ReplyPart.createParagraph("Nothing was saved.")));
        }
        List<SemanticEntry> entries =
                keptEntries.stream().map(ProposedEntry::entry).toList();
        String contents = new KnowledgeProposal(keptEntries, List.of()).describeContents();
        try {
            KnowledgeBaseChange change = knowledgeService.applyKnowledgeEdit(
                    admin,
                    "Approved " + contents + " of a proposal:\n" + KnowledgeFileCodec.serializeEntries(entries),
                    before -> addEntries(before, entries),
                    UnaryOperator.identity());
            List<ReplyPart> parts = new ArrayList<>();
            parts.add(ReplyPart.createParagraph("Saved " + contents + " of " + admin.getDatabaseName() + "."));
            parts.addAll(VerifiedQuestionSuspensionNotifier.renderSuspensionNotice(change, admin));
            return renderResult(admin, page, parts);
        } catch (KnowledgeChangeRejectedException e) {
            return new FormErrorsResponse(
                    Map.of(formatFieldName(Collections.min(page.items().keySet())), String.valueOf(e.getMessage())));
        }
    }

    /// A proposal never replaces an entry, not even one that another admin has saved a moment ago.
    private static KnowledgeBaseSnapshot addEntries(KnowledgeBaseSnapshot snapshot, List<SemanticEntry> entries) {
        List<SemanticEntry> existingEntries = snapshot.semanticSources().mergeEntries();
        for (SemanticEntry entry : entries) {
            if (existingEntries.stream().anyMatch(entry::conflictsWith)) {
                throw new KnowledgeChangeRejectedException(KnowledgeEntryFormatter.quoteText(entry.name())
                        + " has just been defined. Open the proposal again.");
            }
        }
        return snapshot.mergeSemanticEntries(entries);
    }

    /// Leaves out the entries that have been defined since, and those that have become invalid: a ratio
    /// whose input was not kept, or an entry whose figure would show data that has been hidden.
    private ProposalPage loadPage(DatabaseGrant admin, String subject) {
        String[] idAndOffset = subject.split("/", 2);
        List<ProposedEntry> proposed = store.findEntries(KnowledgeService.getScope(admin), idAndOffset[0])
                .filter(_ -> subject.matches(".*/\\d{1,4}"))
                .orElseThrow(() ->
                        new KnowledgeChangeRejectedException("That proposal has expired. Ask for a new one on Home."));
        int offset = Integer.parseInt(idAndOffset[1]);
        List<SemanticEntry> existingEntries =
                knowledgeService.loadSnapshot(admin).semanticSources().mergeEntries();
        List<List<ProposedEntry>> allItems = List.copyOf(proposed.stream()
                .collect(Collectors.groupingBy(
                        entry -> entry.getKindNoun() + " " + entry.entry().name(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
        Map<Integer, List<ProposedEntry>> items = new LinkedHashMap<>();
        for (int index = offset; index < Math.min(offset + PAGE_SIZE, allItems.size()); index++) {
            if (allItems.get(index).stream()
                    .noneMatch(entry -> existingEntries.stream().anyMatch(entry.entry()::conflictsWith))) {
                items.put(index, allItems.get(index));
            }
        }
        List<SemanticEntry> combinedEntries = Stream.concat(
                        existingEntries.stream(),
                        items.values().stream().flatMap(List::stream).map(ProposedEntry::entry))
                .toList();
        Schema profile = admin.getQueryEngine().getSchema();
        var filterValidator = new TableFilterValidator(profile, admin.getPolicy());
        for (SemanticEntryProblem problem : SemanticEntryValidator.findProblems(
                combinedEntries, profile, filterValidator::findErrorInVisibleFilter)) {
            items.values()
                    .removeIf(item ->
                            item.stream().anyMatch(entry -> entry.entry().equals(problem.entry())));
        }
        return new ProposalPage(idAndOffset[0], offset, allItems.size(), items);
    }

    private static FormField createField(int index, List<ProposedEntry> item) {
        String label = TextFormatter.capitalizeFirstLetter(item.getFirst().getKindNoun()) + ": "
                + item.getFirst().entry().name();
        String hint = item.stream()
                .map(proposed -> proposed.figure() + "\n"
                        + SemanticEntryListScreen.formatEntry(proposed.entry())
                                .lines()
                                .skip(1)
                                .collect(Collectors.joining(" · ")))
                .collect(Collectors.joining("\n"));
        return new FormField(
                formatFieldName(index),
                label,
                TextTruncator.truncateText(hint, MAX_HINT_LENGTH),
                false,
                new CheckboxInput("Keep", true));
    }

    private static String formatFieldName(int index) {
        return "entry" + index;
    }

    private static ClickResponse renderResult(DatabaseGrant admin, ProposalPage page, List<ReplyPart> parts) {
        int remainingCount = page.totalCount() - page.getEndIndex();
        ActionButton button = remainingCount > 0
                ? KnowledgeScreenAction.REVIEW_PROPOSAL.createButton(
                        "Next page", admin, page.proposalId() + "/" + page.getEndIndex())
                : KnowledgeScreenAction.SEMANTIC_MODEL.createButton("Metrics and filters", admin);
        return new ShowViewResponse(new View(
                TITLE,
                Stream.concat(parts.stream(), Stream.of(ReplyPart.createButtonGroup(button)))
                        .toList()));
    }
}
