package dev.tabletalk.core.query.facts;

import java.util.regex.Pattern;

/// Why a [RowFlag] marks a row.
public enum RowFlagKind {
    DELETED("deleted", "deleted?|deletion|del|dltd?|erased|removed|discarded|trashed|purged|tombstoned?"),
    TEST("test", "test|testing|tst|qa|uat|simulated|sandbox|demo|dummy|fake|synthetic|internal|training|practice"),
    EXCLUDED("excluded", "excluded?|ignored?|invalid|duplicate|dupe?|spam|bot"),
    CANCELLED(
            "cancelled",
            "cancell?(?:ed|ation)?|canc|cncl|cxl|void(?:ed)?|annulled|reversed|refunded|returned"
                    + "|declined|failed|rejected|withdrawn|abandoned|no[ _-]?show"),
    INACTIVE("inactive", "inactive|archived|disabled|deactivated|decommissioned|retired"),
    SUPERSEDED("past", "superseded|replaced|historic(?:al)?"),
    SUBTOTAL("total", "(?:sub ?|grand )?total|rollup|aggregate|summary");

    private final String adjective;
    private final String wordRegex;
    private final Pattern wordPattern;

    RowFlagKind(String adjective, String wordRegex) {
        this.adjective = adjective;
        this.wordRegex = wordRegex;
        this.wordPattern = Pattern.compile("(?i)\\b(?:" + wordRegex + ")s?\\b");
    }

    /// Returns the adjective for the flagged rows, as in "deleted rows".
    public String getAdjective() {
        return adjective;
    }

    /// Returns a regular expression, valid in Java and PostgreSQL, for the lower-case words that name
    /// this kind.
    public String getWordRegex() {
        return wordRegex;
    }

    public boolean isMentionedIn(String text) {
        return wordPattern.matcher(text.replace('_', ' ')).find();
    }
}
