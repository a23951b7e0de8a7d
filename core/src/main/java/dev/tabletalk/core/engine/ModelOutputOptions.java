package dev.tabletalk.core.engine;

import dev.tabletalk.core.planning.ModelReplyFormat;

/// Configures the model's output: the format of its drafts and whether it writes the finding.
public record ModelOutputOptions(ModelReplyFormat replyFormat, FindingAuthorMode findingSource) {
    public static final ModelOutputOptions DEFAULT =
            new ModelOutputOptions(ModelReplyFormat.JSON, FindingAuthorMode.CODE);
}
