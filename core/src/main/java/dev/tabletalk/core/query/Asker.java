package dev.tabletalk.core.query;

import java.util.Optional;
import java.util.Set;

/// The person for whom a statement runs. None of these values is sent to a model provider.
///
/// @param id the person's id on the interface that they used
/// @param groups the ids of the groups that the person belongs to
public record Asker(String id, String name, Optional<String> email, Set<String> groups) {
    /// The asker of a statement that runs for no particular person, such as an evaluation question.
    public static final Asker ANONYMOUS = new Asker("", "", Optional.empty(), Set.of());

    public Asker {
        groups = Set.copyOf(groups);
    }
}
