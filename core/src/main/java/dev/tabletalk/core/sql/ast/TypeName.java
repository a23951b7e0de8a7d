package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.List;
import java.util.Optional;

/// The target type of a cast.
///
/// @param name the catalog name, such as `int4` for `integer` and `float8` for `double precision`
/// @param modifiers the numbers of `numeric(10, 2)`, or the units of `interval '1' day`
public record TypeName(SourceSpan span, Optional<Identifier> schema, String name, List<String> modifiers, boolean array)
        implements AstNode {
    public TypeFamily getTypeFamily() {
        // The `pg_type.typcategory` of the built-in types whose family follows from their category.
        String category = switch (name) {
            case "bool" -> "B";
            case "text", "varchar", "bpchar", "citext" -> "S";
            case "interval" -> "T";
            default -> "";
        };
        return array ? TypeFamily.ARRAY : TypeFamily.of(name, category);
    }
}
