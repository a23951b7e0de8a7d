package dev.tabletalk.bot.service.knowledge.file;

import dev.tabletalk.core.semantic.TermDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Rejects a name that an earlier entry of the same kind defines for the same channel.
final class DuplicateEntryDetector {
    private final Map<List<String>, Integer> lineNumberByKey = new HashMap<>();

    /// Throws an error at `key` of `entry` if `name` has been passed before with the same `kind`, and
    /// with one of `channels` or, if `channels` is empty, with none.
    void requireUniqueName(YamlMapping entry, String key, String kind, String name, List<String> channels) {
        for (String channel :
                channels.isEmpty() ? List.of("") : channels.stream().distinct().toList()) {
            Integer previousLineNumber = lineNumberByKey.putIfAbsent(
                    List.of(kind, TermDefinition.normalizeTerm(name), channel), entry.getLineNumber(key));
            if (previousLineNumber != null) {
                throw entry.createErrorWithLineNumber(
                        key, "line " + previousLineNumber + " has the same " + kind + ".");
            }
        }
    }
}
