/// Summary statistics shared by the evaluation report and the benchmarks.
package dev.tabletalk.evaluation.statistics;
