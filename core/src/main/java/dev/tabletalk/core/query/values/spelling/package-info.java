/// Measures the similarity of a stored value to a typed value. Stateless, with no dependency on queries.
package dev.tabletalk.core.query.values.spelling;
