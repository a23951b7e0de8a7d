package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.admin.HomeViewSection;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.stream.Stream;

/// The section of Home that summarizes the knowledge of each database that the user can access.
public final class KnowledgeHomeSection implements HomeViewSection {
    private static final int MAX_LISTED_DATABASES = 8;

    private final ChatPlatformRegistry chatPlatformRegistry;
    private final KnowledgeScreens screens;
    private final DatabaseAuthorizer databaseAuthorizer;

    public KnowledgeHomeSection(
            ChatPlatformRegistry chatPlatformRegistry,
            KnowledgeScreens screens,
            DatabaseAuthorizer databaseAuthorizer) {
        this.chatPlatformRegistry = chatPlatformRegistry;
        this.screens = screens;
        this.databaseAuthorizer = databaseAuthorizer;
    }

    @Override
    public List<ReplyPart> renderHomeSection(MessageSender sender, boolean isAdmin) {
        List<ReplyPart> databaseParts =
                databaseAuthorizer.listGrants(chatPlatformRegistry.resolvePrincipal(sender)).stream()
                        .map(grant -> renderDatabaseSummary(grant, isAdmin))
                        .filter(parts -> !parts.isEmpty())
                        .limit(MAX_LISTED_DATABASES)
                        .flatMap(List::stream)
                        .toList();
        return databaseParts.isEmpty()
                ? databaseParts
                : Stream.concat(Stream.of(ReplyPart.createHeading("What I have been taught")), databaseParts.stream())
                        .toList();
    }

    private List<ReplyPart> renderDatabaseSummary(DatabaseGrant grant, boolean isAdmin) {
        KnowledgeBase knowledge = screens.knowledgeService.loadSnapshot(grant).toActiveKnowledge();
        String summary =
                grant.getDatabaseName() + " has " + KnowledgeImportExportHandler.describeContents(knowledge) + ".";
        ActionButton definitionsButton = KnowledgeScreenAction.DEFINITIONS.createButton("Definitions", grant);
        ActionButton verifiedButton = KnowledgeScreenAction.VERIFIED.createButton("Verified questions", grant);
        if (!isAdmin) {
            return knowledge.equals(KnowledgeBase.NONE)
                    ? List.of()
                    : List.of(
                            ReplyPart.createParagraph(summary),
                            ReplyPart.createButtonGroup(definitionsButton, verifiedButton));
        }
        int pendingReviewCount = screens.reviewQueueScreen.countPendingItems(grant);
        return List.of(
                ReplyPart.createParagraph(
                        pendingReviewCount == 0
                                ? summary
                                : summary + " " + TextFormatter.formatCount(pendingReviewCount, "answer")
                                        + " to review."),
                ReplyPart.createButtonGroup(
                        KnowledgeScreenAction.REVIEW.createButton("Review", grant),
                        definitionsButton,
                        verifiedButton,
                        KnowledgeScreenAction.EXPORT.createButton("Export knowledge", grant),
                        KnowledgeScreenAction.OPEN_IMPORT.createButton("Import knowledge", grant)),
                ReplyPart.createButtonGroup(
                        KnowledgeScreenAction.SEMANTIC_MODEL.createButton("Metrics and filters", grant),
                        KnowledgeScreenAction.PROPOSE.createButton("Propose metrics", grant)));
    }
}
