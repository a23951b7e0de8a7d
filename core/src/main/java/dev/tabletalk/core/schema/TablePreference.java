package dev.tabletalk.core.schema;

/// Which table to query if several contain the data.
public enum TablePreference {
    PREFERRED,
    NORMAL,
    STAGING,
    DEPRECATED
}
