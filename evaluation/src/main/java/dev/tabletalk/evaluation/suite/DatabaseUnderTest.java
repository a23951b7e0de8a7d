package dev.tabletalk.evaluation.suite;

import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.core.semantic.KnowledgeBase;

/// A database that cases run against, with its knowledge.
public record DatabaseUnderTest(DatabaseSettings settings, KnowledgeBase knowledge) {}
