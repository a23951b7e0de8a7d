/// The caveats of a result, and what the checks in the subpackages share. A potential problem found in the
/// syntax tree is confirmed by a probe: a small, bounded query that the guard validates like any other.
package dev.tabletalk.core.query.checks;
