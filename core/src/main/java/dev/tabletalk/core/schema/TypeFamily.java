package dev.tabletalk.core.schema;

/// A group of types that checks, formatting and charts treat identically. A domain belongs to the family of its base
/// type.
public enum TypeFamily {
    INTEGER,
    DECIMAL,
    FLOAT,
    MONEY,
    BOOLEAN,
    TEXT,
    ENUM,
    DATE,
    TIMESTAMP,
    TIMESTAMP_WITH_ZONE,
    TIME,
    INTERVAL,
    UUID,
    JSON,
    ARRAY,
    BINARY,
    OTHER;

    /// Returns the family of a non-domain type from its `typname` (`catalogName`) and `typcategory` (`category`).
    public static TypeFamily of(String catalogName, String category) {
        return switch (category) {
            case "A" -> ARRAY;
            case "B" -> BOOLEAN;
            case "E" -> ENUM;
            case "S" -> TEXT;
            case "T" -> INTERVAL;
            case "C" -> OTHER;
            default ->
                switch (catalogName) {
                    case "int2", "int4", "int8" -> INTEGER;
                    case "numeric" -> DECIMAL;
                    case "float4", "float8" -> FLOAT;
                    case "money" -> MONEY;
                    case "date" -> DATE;
                    case "timestamp" -> TIMESTAMP;
                    case "timestamptz" -> TIMESTAMP_WITH_ZONE;
                    case "time", "timetz" -> TIME;
                    case "uuid" -> UUID;
                    case "json", "jsonb" -> JSON;
                    case "bytea" -> BINARY;
                    default -> OTHER;
                };
        };
    }

    public boolean isNumber() {
        return this == INTEGER || this == DECIMAL || this == FLOAT || this == MONEY;
    }

    public boolean isDateOrTimestamp() {
        return this == DATE || this == TIMESTAMP || this == TIMESTAMP_WITH_ZONE;
    }

    /// Returns whether a value can contain arbitrary text, as opposed to a figure, a date or a fixed label.
    public boolean canContainText() {
        return this == TEXT || this == JSON || this == ARRAY || this == OTHER;
    }
}
