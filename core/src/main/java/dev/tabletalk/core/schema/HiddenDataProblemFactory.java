package dev.tabletalk.core.schema;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;

/// Creates the problems that explain why a table, a column or a key cannot be read, and how an admin
/// can change that.
public final class HiddenDataProblemFactory {
    private HiddenDataProblemFactory() {}

    public static Problem createTableProblem(Table table) {
        String name = table.name().name();
        return new Problem(
                ProblemCode.HIDDEN_TABLE,
                describeHiddenObject("table", name, name + ".*", table.visibility()),
                table.visibility() == SchemaObjectVisibility.HIDDEN_BY_DEFAULT);
    }

    public static Problem createColumnProblem(Table table, Column column) {
        String name = table.name().name() + "." + column.name();
        return new Problem(
                ProblemCode.HIDDEN_COLUMN,
                describeHiddenObject("column", name, name, column.visibility()),
                column.visibility() == SchemaObjectVisibility.HIDDEN_BY_DEFAULT);
    }

    public static Problem createPseudonymProblem(Table table, Column column) {
        String name = table.name().name() + "." + column.name();
        String message = describeHiddenObject("column", name, name, SchemaObjectVisibility.HIDDEN_BY_DEFAULT)
                + " Until then it can only be joined to its own key, grouped and counted.";
        return new Problem(ProblemCode.HIDDEN_COLUMN, message, true);
    }

    public static Problem createKeyProblem(Table table, Column column, String key) {
        String name = table.name().name() + "." + column.name();
        boolean wasSampled = column.masking().keyMasks().stream()
                .anyMatch(mask -> mask.hiddenKeys().contains(key));
        String message =
                describeHiddenObject("key", key + " in " + name, name, SchemaObjectVisibility.HIDDEN_BY_DEFAULT)
                        + (wasSampled
                                ? ""
                                : " No sampled row has this key, and the column shows only keys that were inspected.");
        return new Problem(ProblemCode.HIDDEN_COLUMN, message, true);
    }

    private static String describeHiddenObject(
            String kind, String name, String allowEntry, SchemaObjectVisibility visibility) {
        return switch (visibility) {
            case HIDDEN_BY_ADMIN -> "An admin has hidden this %s: %s.".formatted(kind, name);
            case HIDDEN_BY_DEFAULT ->
                "This %s is hidden by default, as likely credentials or personal data: %s. To show it, an admin can add \"%s\" to allow_columns."
                        .formatted(kind, name, allowEntry);
            case HIDDEN_BY_ORIGIN ->
                "This %s is hidden because it draws on hidden data: %s. It is shown once an admin allows that data."
                        .formatted(kind, name);
            case NOT_GRANTED -> "The database login has no right to read this %s: %s.".formatted(kind, name);
            case VISIBLE -> throw new IllegalArgumentException("visibility of " + name + " must not be VISIBLE");
        };
    }
}
