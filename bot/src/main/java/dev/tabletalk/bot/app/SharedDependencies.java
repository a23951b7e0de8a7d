package dev.tabletalk.bot.app;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileRegistry;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.semantic.KnowledgeBase;
import java.time.Clock;
import java.util.Map;
import java.util.function.Function;

/// The dependencies that all modules of the application share.
///
/// @param queryEngineFactory returns a query engine for a database: the shared one for an unchanged database of the
///     operator's, otherwise a new one that the caller owns and closes
/// @param builtInKnowledge the knowledge shipped with a database, by database id, such as the demo's verified
///     questions
record SharedDependencies(
        ApplicationSettings settings,
        Clock clock,
        StateDatabase stateDatabase,
        Function<DatabaseSettings, QueryEngine> queryEngineFactory,
        Map<String, KnowledgeBase> builtInKnowledge,
        KnowledgeFileRegistry knowledgeFiles) {}
