package dev.tabletalk.bot.service.knowledge.file;

import dev.tabletalk.core.proposal.KnowledgeProposal;
import dev.tabletalk.core.proposal.KnowledgeProposal.ProposedEntry;
import java.util.List;
import java.util.regex.Pattern;

/// Formats a [KnowledgeProposal] as a knowledge file, with each entry's figure in a comment above it.
public final class ProposalFileFormatter {
    /// Matches the characters that end a YAML comment or that a YAML file may not contain.
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");

    private ProposalFileFormatter() {}

    /// Returns the text of the file, which starts with `headerLines` as comments.
    public static String formatProposal(KnowledgeProposal proposal, List<String> headerLines) {
        var text = new StringBuilder();
        headerLines.forEach(line -> text.append(formatComment(line)));
        proposal.notes().forEach(note -> text.append(formatComment("Note: " + note)));
        String currentSection = "";
        for (ProposedEntry proposed : proposal.entries()) {
            String[] sectionAndItem = KnowledgeFileCodec.serializeEntries(List.of(proposed.entry()))
                    .split("\n", 2);
            text.append('\n');
            if (!sectionAndItem[0].equals(currentSection)) {
                currentSection = sectionAndItem[0];
                text.append(currentSection).append('\n');
            }
            text.append("  ").append(formatComment(proposed.figure())).append(sectionAndItem[1]);
        }
        return text.toString();
    }

    private static String formatComment(String text) {
        return "# " + UNPRINTABLE.matcher(text).replaceAll(" ") + "\n";
    }
}
