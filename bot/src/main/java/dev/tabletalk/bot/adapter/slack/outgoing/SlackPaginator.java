package dev.tabletalk.bot.adapter.slack.outgoing;

import com.slack.api.model.ResponseMetadata;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Follows the cursors of a paginated Web API method.
final class SlackPaginator {
    static final int PAGE_SIZE = 1000;

    @FunctionalInterface
    interface SlackPageReader {
        /// Reads the page at `cursor`, which is null for the first page, and returns the response's metadata.
        @Nullable
        ResponseMetadata readPage(@Nullable String cursor);
    }

    private SlackPaginator() {}

    /// Reads up to `maxPages` pages with `pageReader`. Returns whether the last page was reached.
    static boolean readPages(int maxPages, SlackPageReader pageReader) {
        String cursor = null;
        for (int pageIndex = 0; pageIndex < maxPages; pageIndex++) {
            cursor = Optional.ofNullable(pageReader.readPage(cursor))
                    .map(ResponseMetadata::getNextCursor)
                    .orElse("");
            if (cursor.isEmpty()) {
                return true;
            }
        }
        return false;
    }
}
