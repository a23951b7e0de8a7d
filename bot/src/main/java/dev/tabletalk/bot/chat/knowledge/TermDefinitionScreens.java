package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseChange;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeBaseLimits;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/// Lists, adds, changes and removes definitions.
final class TermDefinitionScreens {
    private static final int PAGE_SIZE = 15;
    private static final String USAGE_HINT =
            "An admin can write “define revenue: paid orders less refunds” to add or change one, and “remove definition revenue”.";

    private final KnowledgeService knowledgeService;

    TermDefinitionScreens(KnowledgeService knowledgeService) {
        this.knowledgeService = knowledgeService;
    }

    View renderDefinitionList(DatabaseGrant grant, String offset) {
        List<TermDefinition> definitions = loadChannelDefinitions(grant).stream()
                .sorted(Comparator.comparing(TermDefinition::getNormalizedKey))
                .toList();
        PaginatedListPage page = PaginatedListPage.fromOffset(offset, PAGE_SIZE, definitions.size());
        List<ReplyPart> parts = new ArrayList<>();
        parts.add(ReplyPart.createParagraph(grant.getDatabaseName() + " has "
                + (definitions.isEmpty()
                        ? "no definitions yet."
                        : TextFormatter.formatCount(definitions.size(), "definition") + ":")));
        List<TermDefinition> fileDefinitions =
                knowledgeService.loadFileKnowledge(grant).getDefinitions();
        page.selectPageItems(definitions)
                .forEach(definition -> parts.add(ReplyPart.createParagraph(formatDefinition(definition)
                        + (fileDefinitions.contains(definition) ? " (from the knowledge file)" : ""))));
        parts.add(ReplyPart.createNote(USAGE_HINT));
        parts.addAll(page.renderFooter(definitions.size(), KnowledgeScreenAction.DEFINITIONS, grant));
        return new View("Definitions", parts);
    }

    Optional<Reply> lookUpTerm(DatabaseGrant grant, String term) {
        return loadChannelDefinitions(grant).stream()
                .filter(definition -> definition.getNormalizedKey().equals(TermDefinition.normalizeTerm(term)))
                .findFirst()
                .map(definition -> new Reply(List.of(ReplyPart.createParagraph(formatDefinition(definition)))));
    }

    Reply defineTerm(DatabaseGrant admin, String term, String meaning) {
        if (meaning.isEmpty()) {
            return Reply.ofText("What does " + KnowledgeEntryFormatter.quoteText(term)
                    + " mean? Write it all in one message: “define " + term + ": …”.");
        }
        if (term.length() > KnowledgeBaseLimits.MAX_TERM_LENGTH
                || meaning.length() > KnowledgeBaseLimits.MAX_MEANING_LENGTH) {
            return Reply.ofText("Nothing was saved: a term can have at most "
                    + TextFormatter.formatCount(KnowledgeBaseLimits.MAX_TERM_LENGTH, "character") + ", and its meaning "
                    + TextFormatter.formatCount(KnowledgeBaseLimits.MAX_MEANING_LENGTH, "character") + ".");
        }
        var definition = new TermDefinition(term, meaning);
        KnowledgeBaseChange change = knowledgeService.applyKnowledgeEdit(
                admin,
                "Defined " + KnowledgeEntryFormatter.quoteText(term) + ": " + meaning,
                before -> before.mergeKnowledge(new KnowledgeBase(List.of(definition), List.of())));
        Optional<TermDefinition> previousDefinition = change.before().findDefinition(term);
        List<ReplyPart> parts = new ArrayList<>();
        parts.add(ReplyPart.createParagraph("From now on, " + KnowledgeEntryFormatter.quoteText(term) + " on "
                + admin.getDatabaseName() + " means: " + meaning));
        previousDefinition
                .filter(previous -> !previous.meaning().equals(meaning))
                .ifPresent(previous -> parts.add(ReplyPart.createNote("Until now it meant: " + previous.meaning())));
        if (!loadChannelDefinitions(admin).contains(definition)) {
            parts.add(ReplyPart.createWarning("This channel keeps its own meaning of the term."));
        }
        if (previousDefinition.isEmpty()) {
            parts.addAll(renderEarlierApprovalWarning(definition, change.after().toActiveKnowledge(), admin));
        }
        parts.addAll(VerifiedQuestionSuspensionNotifier.renderSuspensionNotice(change, admin));
        return new Reply(parts);
    }

    Reply removeDefinition(DatabaseGrant admin, String term) {
        KnowledgeBaseChange change = knowledgeService.applyKnowledgeEdit(
                admin,
                "Removed the definition of " + KnowledgeEntryFormatter.quoteText(term),
                before -> before.withoutTerm(term));
        Optional<TermDefinition> removed = change.before().findDefinition(term);
        if (removed.isEmpty()) {
            return Reply.ofText(admin.getDatabaseName() + " has no definition of "
                    + KnowledgeEntryFormatter.quoteText(term) + ". Say “definitions” to see those it has.");
        }
        List<ReplyPart> parts = new ArrayList<>(List.of(
                ReplyPart.createParagraph("I have removed the definition of "
                        + KnowledgeEntryFormatter.quoteText(removed.get().term()) + " from " + admin.getDatabaseName()
                        + "."),
                ReplyPart.createNote("It meant: " + removed.get().meaning())));
        parts.addAll(VerifiedQuestionSuspensionNotifier.renderSuspensionNotice(change, admin));
        return new Reply(parts);
    }

    /// Returns a warning about verified questions that use the term of `newDefinition`. They were approved before
    /// it existed, so they stay active, but their SQL may contradict it.
    private static List<ReplyPart> renderEarlierApprovalWarning(
            TermDefinition newDefinition, KnowledgeBase activeKnowledge, DatabaseGrant admin) {
        long questionCount = activeKnowledge.getVerifiedQuestions().stream()
                .filter(verified ->
                        activeKnowledge.findRequiredDefinitions(verified).contains(newDefinition))
                .count();
        return questionCount == 0
                ? List.of()
                : List.of(
                        ReplyPart.createWarning(
                                "The term is in " + TextFormatter.formatCount(questionCount, "verified question")
                                        + " approved before it was defined. Check that the SQL agrees."),
                        ReplyPart.createButtonGroup(
                                KnowledgeScreenAction.VERIFIED.createButton("Verified questions", admin)));
    }

    private static String formatDefinition(TermDefinition definition) {
        return definition.term() + (definition.channels().isEmpty() ? "" : " (in this channel)") + ": "
                + definition.meaning();
    }

    private List<TermDefinition> loadChannelDefinitions(DatabaseGrant grant) {
        return knowledgeService
                .loadSnapshot(grant)
                .toActiveKnowledge()
                .selectChannel(KnowledgeService.findChannelId(grant))
                .getDefinitions();
    }
}
