package dev.tabletalk.bot.app;

import dev.tabletalk.bot.adapter.cli.TerminalQueryClient;
import dev.tabletalk.bot.service.access.SingleDatabaseGrantProvider;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.audit.AuditSink;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseProvider;
import dev.tabletalk.bot.service.knowledge.OperatorKnowledgeProvider;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileRegistry;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.bot.service.ratelimit.RequestRateLimiter;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.semantic.KnowledgeBase;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// Constructs the terminal's [QueryService], whose collaborators need no state database.
final class TerminalModule {
    private TerminalModule() {}

    static TerminalQueryClient openClient(
            ApplicationSettings settings, DatabaseSettings database, KnowledgeBase builtInKnowledge) {
        var knowledgeFiles = new KnowledgeFileRegistry(List.of(database));
        KnowledgeBaseProvider knowledgeBaseProvider =
                knowledgeFiles.getDatabaseIds().isEmpty()
                        ? _ -> builtInKnowledge.selectChannel(Optional.empty())
                        : new OperatorKnowledgeProvider(knowledgeFiles);
        var queryEngine = new QueryEngine(
                database.login(),
                database.policy(),
                settings.limits(),
                LanguageModelFactory.createModel(settings),
                settings.modelRole(),
                Supplier::get);
        Clock clock = Clock.systemUTC();
        var queryService = new QueryService(
                new SingleDatabaseGrantProvider(settings, database, queryEngine),
                RequestRateLimiter.UNLIMITED,
                knowledgeBaseProvider,
                new AuditLog(AuditSink.DISCARD, clock),
                clock);
        return new TerminalQueryClient(queryService, database.id(), queryEngine);
    }
}
