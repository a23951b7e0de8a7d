/// Runs model-written valid and malicious SQL through the guard and the executor, on real PostgreSQL and without a
/// model.
package dev.tabletalk.evaluation.safety;
