/// Measures how many wrong drafts the result checks detect, and how many sound ones they flag. Needs no
/// model.
package dev.tabletalk.evaluation.drafts;
