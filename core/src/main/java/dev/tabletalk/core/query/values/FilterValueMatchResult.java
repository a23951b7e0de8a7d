package dev.tabletalk.core.query.values;

import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.query.checks.Caveat;
import java.util.List;

/// The result of matching a query's string literals against stored values.
public sealed interface FilterValueMatchResult {
    /// The query to run, with unambiguous corrections applied and a caveat for each corrected or unmatched
    /// literal.
    record ResolvedValueMatch(ValidatedQuery query, List<Caveat> caveats) implements FilterValueMatchResult {}

    /// The user must choose one of `candidates`.
    record AmbiguousValueMatch(String question, List<FilterValueCandidate> candidates)
            implements FilterValueMatchResult {}

    /// A stored value, and the SQL with that value substituted for the literal.
    record FilterValueCandidate(String value, String sql) {}
}
