package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.admin.AdminNotifier;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot.VerifiedQuestionEntry;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseChange;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseKey;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.QuestionSuspensionListener;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Optional;

/// Renders the notice about suspended verified questions, and sends it to admins.
public final class VerifiedQuestionSuspensionNotifier implements QuestionSuspensionListener {
    private static final int MAX_LISTED_QUESTIONS = 10;

    private final AdminNotifier adminNotifier;
    private final DatabaseAuthorizer databaseAuthorizer;

    public VerifiedQuestionSuspensionNotifier(AdminNotifier adminNotifier, DatabaseAuthorizer databaseAuthorizer) {
        this.adminNotifier = adminNotifier;
        this.databaseAuthorizer = databaseAuthorizer;
    }

    /// Skips admins without access to the database, because the notice quotes its questions.
    @Override
    public void notifySuspensions(KnowledgeBaseKey scope, KnowledgeBaseChange change, Optional<Principal> author) {
        adminNotifier.notifyAdmins(
                scope.workspace(),
                admin -> databaseAuthorizer
                        .findGrant(admin, scope.databaseId())
                        .filter(_ -> author.map(Principal::id)
                                .filter(admin.id()::equals)
                                .isEmpty())
                        .map(grant -> new Reply(renderSuspensionNotice(change, grant))));
    }

    /// Returns the notice about the questions that `change` suspended, or an empty list if there are none.
    static List<ReplyPart> renderSuspensionNotice(KnowledgeBaseChange change, DatabaseGrant recipient) {
        List<String> lines = change.findNewlySuspendedEntries().stream()
                .map(entry -> KnowledgeEntryFormatter.quoteText(entry.verified().question()) + ": "
                        + entry.suspensionReason().orElseThrow())
                .toList();
        return lines.isEmpty()
                ? List.of()
                : List.of(
                        ReplyPart.createWarning(
                                "I have suspended " + TextFormatter.formatCount(lines.size(), "verified answer")
                                        + " on " + recipient.getDatabaseName()
                                        + ". The model takes over until "
                                        + (change.findNewlySuspendedEntries().stream()
                                                        .allMatch(VerifiedQuestionEntry::retryable)
                                                ? "the SQL works again."
                                                : "an admin has approved again.")),
                        ReplyPart.createParagraph(
                                KnowledgeEntryFormatter.formatBulletList(lines, MAX_LISTED_QUESTIONS)),
                        ReplyPart.createButtonGroup(KnowledgeScreenAction.REVIEW.createButton("Review", recipient)));
    }
}
