package dev.tabletalk.bot.adapter.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.query.QueryAdmissionResult;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.AdmittedQuery;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.DeniedQuery;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.RateLimitedQuery;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.bot.service.query.QuestionRequest;
import dev.tabletalk.bot.service.query.QuestionRequest.FollowUpHistoryMode;
import dev.tabletalk.bot.service.query.QuestionResponse;
import dev.tabletalk.bot.service.query.SchemaDescription;
import dev.tabletalk.bot.service.ratelimit.RateLimitViolation;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.secrets.Secret;
import dev.tabletalk.core.semantic.query.InvalidMetricRequestException;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQueryJsonParser;
import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.Header;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/// The HTTP endpoints that require the API token.
public final class QueryApi {
    private static final String BEARER_PREFIX = "Bearer ";

    private final Optional<Secret> token;
    private final WorkspaceId workspace;
    private final QueryService queryService;

    /// Creates the API, whose principals belong to `workspace`.
    public QueryApi(Optional<Secret> token, WorkspaceId workspace, QueryService queryService) {
        this.token = token;
        this.workspace = workspace;
        this.queryService = queryService;
    }

    public void registerRoutes(RoutesConfig routes) {
        routes.post("/api/query", createAuthenticatedHandler(this::handleQueryRequest));
        routes.post("/api/sql", createAuthenticatedHandler(this::handleSqlRequest));
        routes.post("/api/metrics", createAuthenticatedHandler(this::handleMetricsRequest));
        routes.post("/api/tables", createAuthenticatedHandler(this::handleTablesRequest));
        routes.get(
                "/api/databases",
                createAuthenticatedHandler(_ -> OutcomeJsonSerializer.serializeToJson(Map.of(
                        "databases",
                        queryService.listGrants(createAnonymousPrincipal()).stream()
                                .map(DatabaseStatus::of)
                                .toList()))));
        routes.get("/api/databases/{id}/profile", createAuthenticatedHandler(this::handleProfileRequest));
        routes.get(
                "/api/databases/{id}/metrics",
                createAuthenticatedHandler(context -> MetricCatalogJsonSerializer.serializeCatalog(
                        describeSchema(context).metricCatalog())));
    }

    private String handleQueryRequest(Context context) {
        return answerRequest(context, QueryApi::parseQuestionRequest);
    }

    private String handleSqlRequest(Context context) {
        return answerRequest(context, body -> QuestionRequest.fromSql(body.getRequiredString("sql")));
    }

    private String handleMetricsRequest(Context context) {
        JsonRequestBody body = JsonRequestBody.parse(context.bodyAsBytes());
        Principal principal = body.parsePrincipal(workspace);
        JsonNode queryJson = body.omitCommonFields();
        String description = queryJson.toString();
        QueryAdmissionResult<QuestionResponse> result = queryService
                .admitRequest(principal, resolveDatabaseId(body, principal), description)
                .mapValue(grant -> {
                    MetricQuery query = new MetricQueryJsonParser(
                                    queryService.getToday(grant), grant.getFiscalYearStart())
                            .parse(queryJson);
                    return queryService.answerAdmittedQuestion(
                            grant,
                            QuestionRequest.of(description).withQuery(Optional.of(ReplayableQuery.of(query))),
                            () -> {});
                });
        return serializeResponse(result, context, principal);
    }

    private String answerRequest(Context context, Function<JsonRequestBody, QuestionRequest> requestParser) {
        JsonRequestBody body = JsonRequestBody.parse(context.bodyAsBytes());
        Principal principal = body.parsePrincipal(workspace);
        QueryAdmissionResult<QuestionResponse> result =
                queryService.answerQuestion(principal, resolveDatabaseId(body, principal), requestParser.apply(body));
        return serializeResponse(result, context, principal);
    }

    private String serializeResponse(
            QueryAdmissionResult<QuestionResponse> result, Context context, Principal principal) {
        return OutcomeJsonSerializer.serializeOutcome(
                unwrapQueryResult(result, context, () -> createUnknownDatabaseError(principal))
                        .outcome());
    }

    private String handleTablesRequest(Context context) {
        JsonRequestBody body = JsonRequestBody.parse(context.bodyAsBytes());
        Principal principal = body.parsePrincipal(workspace);
        QueryAdmissionResult<List<Table>> result = queryService.selectPromptTables(
                principal, resolveDatabaseId(body, principal), parseQuestionRequest(body));
        return OutcomeJsonSerializer.serializeToJson(Map.of(
                "tables",
                getTableNames(unwrapQueryResult(result, context, () -> createUnknownDatabaseError(principal)))));
    }

    private SchemaDescription describeSchema(Context context) {
        Principal principal = createAnonymousPrincipal();
        return unwrapQueryResult(
                queryService.describeSchema(principal, context.pathParam("id")),
                context,
                () -> new ApiException(
                        404, "NOT_FOUND", "There is no such database. " + formatAvailableDatabases(principal)));
    }

    private String handleProfileRequest(Context context) {
        SchemaDescription schema = describeSchema(context);
        record DatabaseProfileResponse(String id, List<String> tables, String profile) {}
        return OutcomeJsonSerializer.serializeToJson(new DatabaseProfileResponse(
                context.pathParam("id"), getTableNames(schema.visibleTables()), schema.promptText()));
    }

    private Handler createAuthenticatedHandler(Function<Context, String> endpoint) {
        return context -> {
            context.contentType(ContentType.APPLICATION_JSON);
            try {
                authenticateRequest(context);
                context.result(endpoint.apply(context).getBytes(UTF_8));
            } catch (ApiException error) {
                error.sendResponse(context);
            } catch (InvalidMetricRequestException e) {
                ApiException.createBadRequest(String.valueOf(e.getMessage())).sendResponse(context);
            } catch (OutageException outage) {
                new ApiException(
                                503,
                                outage.toProblem().code().name(),
                                outage.toProblem().message())
                        .sendResponse(context);
            }
        };
    }

    private void authenticateRequest(Context context) {
        Secret expected = token.orElseThrow(
                () -> new ApiException(404, "API_OFF", "The API is off. Set server.api_token to turn it on."));
        String header = Objects.requireNonNullElse(context.header(Header.AUTHORIZATION), "");
        boolean valid = header.regionMatches(true, 0, BEARER_PREFIX, 0, BEARER_PREFIX.length())
                && MessageDigest.isEqual(
                        header.substring(BEARER_PREFIX.length()).strip().getBytes(UTF_8),
                        expected.plaintext().getBytes(UTF_8));
        if (!valid) {
            context.header(Header.WWW_AUTHENTICATE, "Bearer");
            throw new ApiException(401, "BAD_TOKEN", "Send the API token as: Authorization: Bearer <token>.");
        }
    }

    private static <T> T unwrapQueryResult(
            QueryAdmissionResult<T> result, Context context, Supplier<ApiException> deniedErrorFactory) {
        return switch (result) {
            case AdmittedQuery<T>(T value) -> value;
            case DeniedQuery<T> _ -> throw deniedErrorFactory.get();
            case RateLimitedQuery<T>(RateLimitViolation violation) -> {
                context.header(
                        Header.RETRY_AFTER, Long.toString(violation.retryAfter().toSeconds()));
                throw new ApiException(429, "RATE_LIMITED", violation.message());
            }
        };
    }

    private static QuestionRequest parseQuestionRequest(JsonRequestBody body) {
        return QuestionRequest.of(body.getRequiredString("question"))
                .withHistory(body.parseHistory(), FollowUpHistoryMode.ALWAYS_FOLLOW_UP)
                .withInlineDefinitions(body.parseDefinitions());
    }

    private Principal createAnonymousPrincipal() {
        return JsonRequestBody.EMPTY.parsePrincipal(workspace);
    }

    /// Returns `database_id`, which is optional if `principal` may use exactly one database.
    private String resolveDatabaseId(JsonRequestBody body, Principal principal) {
        return body.getOptionalString("database_id").orElseGet(() -> {
            List<DatabaseGrant> grants = queryService.listGrants(principal);
            if (grants.size() != 1) {
                throw ApiException.createBadRequest("database_id is missing. " + formatAvailableDatabases(principal));
            }
            return grants.getFirst().getDatabaseId();
        });
    }

    private ApiException createUnknownDatabaseError(Principal principal) {
        return ApiException.createBadRequest("database_id names no database. " + formatAvailableDatabases(principal));
    }

    private String formatAvailableDatabases(Principal principal) {
        List<DatabaseGrant> grants = queryService.listGrants(principal);
        return grants.isEmpty()
                ? "The API has no database."
                : grants.stream().map(DatabaseGrant::getDatabaseId).collect(joining(", ", "The databases are: ", "."));
    }

    private static List<String> getTableNames(List<Table> tables) {
        return tables.stream().map(table -> table.name().toString()).toList();
    }
}
