package dev.tabletalk.core.proposal;

import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import dev.tabletalk.core.text.TextFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Semantic entries that await approval.
///
/// @param entries table filters, deprecated tables, metrics and dimensions, in that order
/// @param notes sentences that say what was left out and why
public record KnowledgeProposal(List<ProposedEntry> entries, List<String> notes) {

    /// One entry of a proposal.
    ///
    /// @param figure today's figure with all proposed table filters applied; may quote stored values
    public record ProposedEntry(SemanticEntry entry, String figure) {
        public String getKindNoun() {
            return entry.kind() == SemanticEntryKind.TABLE_PREFERENCE
                    ? "deprecated table"
                    : entry.kind().getNoun();
        }
    }

    /// Returns the number of entries of each kind, as in "1 table filter and 12 metrics".
    public String describeContents() {
        Map<String, Long> countsByNoun = entries.stream()
                .collect(Collectors.groupingBy(ProposedEntry::getKindNoun, LinkedHashMap::new, Collectors.counting()));
        return TextFormatter.formatList(countsByNoun.entrySet().stream()
                .map(count -> TextFormatter.formatCount(count.getValue(), count.getKey()))
                .toList());
    }
}
