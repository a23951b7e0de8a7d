/// The files that a run appends to incrementally, which must remain readable if the process is killed.
package dev.tabletalk.evaluation.jsonl;
