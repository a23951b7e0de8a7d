package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.VerifiedQuestion;

/// Provides the knowledge that applies to a question.
public interface KnowledgeBaseProvider {
    /// Returns the knowledge for the channel of the principal of `grant`. Throws `OutageException` if
    /// the operator's table filters cannot be applied, or cannot be checked because the database is
    /// unavailable.
    KnowledgeBase loadKnowledge(DatabaseGrant grant);

    /// Reports that the SQL of `verified` failed with `code`. A provider without state ignores the report.
    default void reportVerifiedSqlFailure(DatabaseGrant grant, VerifiedQuestion verified, ProblemCode code) {}
}
