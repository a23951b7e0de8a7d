/// Questions with known answers, and the databases that they run against. Every error in a file is reported as a
/// one-line `OperatorConfigurationException`.
package dev.tabletalk.evaluation.suite;
