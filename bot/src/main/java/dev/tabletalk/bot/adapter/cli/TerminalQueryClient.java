package dev.tabletalk.bot.adapter.cli;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.AdmittedQuery;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.DeniedQuery;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.RateLimitedQuery;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.bot.service.query.QuestionRequest;
import dev.tabletalk.bot.service.query.QuestionResponse;
import dev.tabletalk.bot.service.ratelimit.RateLimitViolation;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.semantic.KnowledgeBase;

/// Sends the terminal's requests for one database to a [QueryService]. Closing it closes `queryEngine`.
public record TerminalQueryClient(QueryService queryService, String databaseId, QueryEngine queryEngine)
        implements AutoCloseable {
    /// Creates a client that needs no state database. Implemented by the composition root.
    public interface TerminalQueryClientFactory {
        /// Throws [OperatorConfigurationException] if the knowledge file of `database` is missing or invalid.
        ///
        /// @param builtInKnowledge the knowledge to use if `database` has no knowledge file
        TerminalQueryClient openClient(
                ApplicationSettings settings, DatabaseSettings database, KnowledgeBase builtInKnowledge);
    }

    QuestionResponse answerQuestion(QuestionRequest request) {
        return switch (queryService.answerQuestion(Principal.TERMINAL_USER, databaseId, request)) {
            case AdmittedQuery<QuestionResponse>(QuestionResponse response) -> response;
            case DeniedQuery<QuestionResponse> _ ->
                throw new OperatorConfigurationException("The terminal may not use database " + databaseId + ".");
            case RateLimitedQuery<QuestionResponse>(RateLimitViolation violation) ->
                throw new OperatorConfigurationException(violation.message());
        };
    }

    /// Throws [OperatorConfigurationException] unless the database is reachable with a read-only login.
    void verifyConnection() {
        queryEngine.checkHealth().ifPresent(problem -> {
            throw new OperatorConfigurationException(problem.message());
        });
    }

    @Override
    public void close() {
        queryEngine.close();
    }
}
