package dev.tabletalk.bot.service.access;

import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import dev.tabletalk.core.engine.DatabaseInspector;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.guard.ValidationResult;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.time.Month;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// Proof that a principal had access to a database when a [DatabaseGrantProvider] was called. Valid for one request,
/// and never stored.
public final class DatabaseGrant {
    private final Principal principal;
    private final WorkspaceSnapshot workspaceSnapshot;
    private final WorkspaceDatabase workspaceDatabase;
    private final Supplier<QueryEngine> queryEngineSupplier;

    DatabaseGrant(
            Principal principal,
            WorkspaceSnapshot workspaceSnapshot,
            WorkspaceDatabase workspaceDatabase,
            Supplier<QueryEngine> queryEngineSupplier) {
        this.principal = principal;
        this.workspaceSnapshot = workspaceSnapshot;
        this.workspaceDatabase = workspaceDatabase;
        this.queryEngineSupplier = queryEngineSupplier;
    }

    public Principal getPrincipal() {
        return principal;
    }

    /// Returns a copy addressed to `thread`, for a slash command whose question has started a thread in its
    /// channel.
    public DatabaseGrant withAddress(ConversationAddress thread) {
        return new DatabaseGrant(
                principal.withOrigin(thread), workspaceSnapshot, workspaceDatabase, queryEngineSupplier);
    }

    /// Returns the id used in stored rows and buttons. Users see the database's name instead.
    public String getDatabaseId() {
        return workspaceDatabase.id();
    }

    public String getDatabaseName() {
        return workspaceDatabase.name();
    }

    public DataAccessPolicy getPolicy() {
        return workspaceDatabase.rules().policy();
    }

    /// Returns the user's time zone, or the database's if the user's is unknown.
    public ZoneId getTimeZone() {
        return principal.timeZone().orElse(workspaceDatabase.rules().timeZone());
    }

    public Month getFiscalYearStart() {
        return workspaceDatabase.rules().fiscalYearStart();
    }

    /// Returns the database's engine with `semanticModel` and its calendar settings applied. The caller
    /// must not close it, and only `QueryService` may run SQL on it. Throws `OutageException` if
    /// connecting to the database is not allowed.
    public QueryEngine getQueryEngine(SemanticModel semanticModel) {
        return queryEngineSupplier
                .get()
                .withSemanticModel(semanticModel)
                .withTimestampZone(workspaceDatabase.findTimestampZone())
                .withFiscalYearStart(getFiscalYearStart());
    }

    /// Returns the part of the database's engine that needs no semantic model, and so cannot run a
    /// query.
    public DatabaseInspector getQueryEngine() {
        return queryEngineSupplier.get();
    }

    /// Validates `sql` against the schema and the policy, without running it. Table filters are not
    /// considered, so an invalid filter does not invalidate stored SQL.
    /// Throws `OutageException` if no schema profile is available.
    public ValidationResult validateSql(String sql) {
        return queryEngineSupplier.get().validateSql(sql, principal.toAsker());
    }

    /// Returns whether the current policy refuses `sql`, which ran earlier. Throws `OutageException` if no schema
    /// profile is available to validate against.
    public boolean isSqlForbidden(String sql) {
        return validateSql(sql) instanceof ValidationFailure validationFailure
                && !validationFailure.problem().hasRepairableCode();
    }

    /// Returns the grant for the same database in `currentGrants`, or empty if the user has lost access. Throws
    /// [VisibilityPolicyChangedException] if the policy differs, because data read with this grant may now be
    /// hidden.
    public Optional<DatabaseGrant> findRenewedGrant(List<DatabaseGrant> currentGrants) {
        Optional<DatabaseGrant> renewed = currentGrants.stream()
                .filter(grant -> grant.getDatabaseId().equals(getDatabaseId()))
                .findFirst();
        if (renewed.filter(grant -> !grant.getPolicy().equals(getPolicy())).isPresent()) {
            throw new VisibilityPolicyChangedException();
        }
        return renewed;
    }

    public WorkspaceSnapshot getWorkspaceSnapshot() {
        return workspaceSnapshot;
    }

    WorkspaceDatabase getDatabase() {
        return workspaceDatabase;
    }
}
