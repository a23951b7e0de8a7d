package dev.tabletalk.bot.service.access;

/// Thrown when an admin changed the visibility policy while a query was running. The result is discarded and the job
/// is retried.
public final class VisibilityPolicyChangedException extends RuntimeException {}
