package dev.tabletalk.bot.adapter.teams.cards;

import java.util.Locale;

/// How an input's value is parsed. The constant's name is part of the input id, so a form needs no stored state.
public enum CardInputKind {
    TEXT,
    /// Comma-separated ids selected from a list.
    PICKED,
    /// Email addresses or object ids of people who are not in the list.
    MORE_PEOPLE,
    /// Links or ids of channels that are not in the list.
    MORE_CHANNELS;

    String buildInputId(String fieldName) {
        return name().toLowerCase(Locale.ROOT) + ":" + fieldName;
    }
}
