/// Compares two query results for equivalence. Uses only rows, never SQL, and is stateless.
package dev.tabletalk.evaluation.scoring;
