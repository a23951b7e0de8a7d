/// The benchmarks of `tabletalk bench`. Each prints its measurements and targets, and returns whether the targets were
/// met.
package dev.tabletalk.evaluation.bench;
