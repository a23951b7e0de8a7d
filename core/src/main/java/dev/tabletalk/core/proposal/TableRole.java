package dev.tabletalk.core.proposal;

import dev.tabletalk.core.schema.Table;
import java.util.regex.Pattern;

/// What the rows of a table are, which decides how they may be counted and summed.
enum TableRole {
    /// Each row happened at one time, as an order does.
    EVENT,
    /// Each row is a part of an event of a parent table, as an order item is.
    LINE_ITEM,
    /// Each row exists over a span of time, as a customer does.
    ENTITY,
    /// Each row repeats the state of something on one date.
    SNAPSHOT;

    private static final Pattern EVENT_NOUN = SchemaVocabulary.compileNouns(
            "order|invoice|payment|charge|refund|payout|sale"
                    + "|purchase|transaction|expense|booking|shipment|rental|ticket|event|session|visit|quote|donation|claim");
    private static final Pattern ENTITY_NOUN = Pattern.compile(
            "(.* )?(customer|client|account|user|member|subscriber"
                    + "|subscription|contract|employee|staff|product|store|vendor|supplier|company|organization|patient|student)");

    static boolean hasBusinessNoun(Table table) {
        return hasEventNoun(table) || hasEntityNoun(table);
    }

    static boolean hasEventNoun(Table table) {
        return EVENT_NOUN.matcher(SchemaVocabulary.formatRowNoun(table.name())).matches();
    }

    static boolean hasEntityNoun(Table table) {
        return ENTITY_NOUN.matcher(SchemaVocabulary.formatRowNoun(table.name())).matches();
    }
}
