package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.util.List;
import java.util.UUID;

/// A verified question that an admin has previewed and may save.
///
/// @param origin the answer or verified question that it was created from, as encoded in a button
/// @param definitionsDigest a digest of the definitions that it depended on at the time of the preview
/// @param wrongSql the queries that it corrects; empty for a plain approval
/// @param usesClock whether its result depends on the current date
public record QueryVerificationProposal(
        UUID id,
        VerifiedQuestion verified,
        String origin,
        String definitionsDigest,
        List<String> wrongSql,
        boolean usesClock) {}
