/// Translates a question to a metric query without a model, if a small grammar accounts for every word.
/// [MetricQuestionMatcher] and [MetricQuestionSuggester] are the entry points, and are thread-safe.
package dev.tabletalk.core.semantic.matcher;
