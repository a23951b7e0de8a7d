package dev.tabletalk.bot.service.access;

import java.util.List;

/// The result of selecting the database for a new question.
public sealed interface DatabaseSelection {
    record SelectedDatabase(DatabaseGrant grant) implements DatabaseSelection {}

    /// Several databases are possible, and the user must choose one.
    record AmbiguousDatabaseSelection(List<DatabaseGrant> grants) implements DatabaseSelection {}

    /// The user may use no database in this conversation. `reason` must be shown to that user only.
    record DeniedDatabaseSelection(String reason) implements DatabaseSelection {}
}
