package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import java.util.List;

/// Pauses recurring jobs that would keep posting the results of SQL that an admin has corrected.
public interface RecurringQueryPauser {
    /// Pauses each job that runs a query in `wrongSql` on the database of `admin`, and returns the number of such
    /// jobs.
    int pauseMatchingQueries(DatabaseGrant admin, List<String> wrongSql);
}
