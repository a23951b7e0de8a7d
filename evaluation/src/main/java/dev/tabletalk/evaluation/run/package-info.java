/// Runs a suite's questions sequentially, grades each outcome and reports the totals. Not thread-safe.
package dev.tabletalk.evaluation.run;
