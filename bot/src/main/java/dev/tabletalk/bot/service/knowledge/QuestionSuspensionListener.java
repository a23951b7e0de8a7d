package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseChange;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseKey;
import java.util.Optional;

/// Tells a workspace's admins about suspended verified questions.
public interface QuestionSuspensionListener {
    /// Called after `change`, which suspended at least one question, has been stored.
    ///
    /// @param author the admin who made the change, if any, and who has already seen its effect
    void notifySuspensions(KnowledgeBaseKey scope, KnowledgeBaseChange change, Optional<Principal> author);
}
