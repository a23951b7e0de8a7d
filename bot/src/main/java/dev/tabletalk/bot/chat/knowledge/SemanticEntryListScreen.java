package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import dev.tabletalk.core.semantic.SemanticModelSources;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Lists the entries of a database's semantic model, by kind.
final class SemanticEntryListScreen {
    private static final int PAGE_SIZE = 10;
    private static final int MAX_ENTRY_LENGTH = 1_000;

    private final KnowledgeService knowledgeService;

    SemanticEntryListScreen(KnowledgeService knowledgeService) {
        this.knowledgeService = knowledgeService;
    }

    /// Returns one row for each kind that has a form or an entry.
    View renderOverview(DatabaseGrant admin) {
        List<SemanticEntry> entries =
                listEntries(knowledgeService.loadSnapshot(admin).semanticSources());
        List<ReplyPart> parts = new ArrayList<>();
        for (SemanticEntryKind kind : SemanticEntryKind.values()) {
            long entryCount =
                    entries.stream().filter(entry -> entry.kind() == kind).count();
            Optional<SemanticEntryForm> form = SemanticEntryForms.findForm(kind);
            if (form.isPresent() || entryCount > 0) {
                parts.add(ReplyPart.createParagraph(describeCount(admin, kind, entryCount)
                        + form.map(entryForm -> " " + entryForm.explanation()).orElse("")));
                parts.add(ReplyPart.createButtonGroup(createListButton(admin, kind)));
            }
        }
        return new View("Metrics and filters", parts);
    }

    /// Returns the page at `offset` of the entries of `kind`, with buttons for those of the workspace.
    View renderEntryList(DatabaseGrant admin, SemanticEntryKind kind, String offset) {
        SemanticModelSources sources = knowledgeService.loadSnapshot(admin).semanticSources();
        Set<SemanticEntry> operatorEntries = Set.copyOf(sources.listOperatorEntries());
        Set<SemanticEntry> appliedEntries = Set.copyOf(sources.mergeEntries());
        List<SemanticEntry> entries = listEntries(sources).stream()
                .filter(entry -> entry.kind() == kind)
                .toList();
        Optional<SemanticEntryForm> form = SemanticEntryForms.findForm(kind);
        List<ReplyPart> parts = new ArrayList<>();
        parts.add(ReplyPart.createParagraph(describeCount(admin, kind, entries.size())));
        form.ifPresent(_ -> parts.add(ReplyPart.createButtonGroup(
                KnowledgeScreenAction.ADD_ENTRY.createButton("Add " + kind.getNoun(), admin, kind))));
        PaginatedListPage page = PaginatedListPage.fromOffset(offset, PAGE_SIZE, entries.size());
        Set<SemanticEntry> withheldEntries = WithheldEntryFinder.findWithheldEntries(sources, admin);
        for (SemanticEntry entry : page.selectPageItems(entries)) {
            if (withheldEntries.contains(entry)) {
                parts.add(ReplyPart.createNote(
                        "One " + kind.getNoun() + " of the operator is not shown, because it may name hidden data."));
                continue;
            }
            parts.add(renderEntry(entry));
            if (operatorEntries.contains(entry)) {
                parts.add(ReplyPart.createNote("Only whoever runs Tabletalk can change this one."));
                continue;
            }
            if (!appliedEntries.contains(entry)) {
                parts.add(ReplyPart.createNote("Not in use: the knowledge file has an entry of this name."));
            }
            String entryId = computeEntryId(entry);
            ActionButton deleteButton =
                    KnowledgeScreenAction.CONFIRM_DELETE_ENTRY.createButton("Delete", admin, entryId);
            parts.add(
                    form.filter(entryForm -> entryForm.canEditEntry(entry)).isPresent()
                            ? ReplyPart.createButtonGroup(
                                    KnowledgeScreenAction.EDIT_ENTRY.createButton("Edit", admin, entryId), deleteButton)
                            : ReplyPart.createButtonGroup(deleteButton));
        }
        parts.addAll(page.renderFooter(
                entries.size(),
                (label, pageOffset) ->
                        KnowledgeScreenAction.LIST_ENTRIES.createButton(label, admin, kind + "/" + pageOffset)));
        return new View(formatTitle(kind), parts);
    }

    /// Returns the names of the usable metrics and dimensions of the channel, for a user who is not an
    /// admin.
    Reply renderTermNames(DatabaseGrant grant) {
        SemanticModel model = knowledgeService.loadKnowledge(grant).getSemanticModel();
        SemanticModel usableModel =
                MetricCatalog.of(model, grant.getQueryEngine(model).getSchema()).getValidModel();
        return new Reply(List.of(
                renderNames(
                        grant,
                        SemanticEntryKind.METRIC,
                        usableModel.metrics().stream().map(MetricDefinition::name)),
                renderNames(
                        grant,
                        SemanticEntryKind.DIMENSION,
                        usableModel.dimensions().stream().map(DimensionDefinition::name))));
    }

    private static ReplyPart renderNames(DatabaseGrant grant, SemanticEntryKind kind, Stream<String> names) {
        List<String> distinctNames = names.distinct().toList();
        return ReplyPart.createParagraph((describeCount(grant, kind, distinctNames.size()) + " "
                        + TextTruncator.truncateText(String.join(", ", distinctNames), MAX_ENTRY_LENGTH))
                .strip());
    }

    static ActionButton createListButton(DatabaseGrant admin, SemanticEntryKind kind) {
        return KnowledgeScreenAction.LIST_ENTRIES.createButton(formatTitle(kind), admin, kind + "/0");
    }

    /// Returns `entry` as a knowledge file declares it, without the line of its section.
    static ReplyPart renderEntry(SemanticEntry entry) {
        return ReplyPart.createCodeBlock(TextTruncator.truncateText(formatEntry(entry), MAX_ENTRY_LENGTH));
    }

    static String formatEntry(SemanticEntry entry) {
        return KnowledgeFileCodec.serializeKnowledge(entry.fragment())
                .lines()
                .skip(1)
                .map(line -> line.replaceFirst("^  [- ] ", ""))
                .collect(Collectors.joining("\n"));
    }

    /// Returns an id that changes whenever `entry` does, so that a stale button finds no entry.
    static String computeEntryId(SemanticEntry entry) {
        return KnowledgeEntryFormatter.computeDigest(KnowledgeFileCodec.serializeKnowledge(entry.fragment()));
    }

    /// Returns the workspace's entries, including overridden ones, and then the operator's.
    private static List<SemanticEntry> listEntries(SemanticModelSources sources) {
        return Stream.concat(sources.chatEntries().reversed().stream(), sources.listOperatorEntries().stream())
                .distinct()
                .toList();
    }

    private static String describeCount(DatabaseGrant grant, SemanticEntryKind kind, long entryCount) {
        return grant.getDatabaseName() + " has " + TextFormatter.formatCount(entryCount, kind.getNoun()) + ".";
    }

    private static String formatTitle(SemanticEntryKind kind) {
        return kind.name().charAt(0) + kind.getNoun().substring(1) + "s";
    }
}
