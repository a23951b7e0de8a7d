package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.NameResolutionCatalog;
import dev.tabletalk.core.sql.analyzer.SqlNameSuggester;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.TypeName;
import dev.tabletalk.core.sql.lexer.SqlException;
import java.util.List;
import java.util.Optional;

/// The functions, operators and types that queries on one database may use.
final class SqlAllowList {
    private static final String CATALOG_SCHEMA = "pg_catalog";

    private final NameResolutionCatalog namespace;
    private final List<String> configuredFunctions;

    SqlAllowList(NameResolutionCatalog namespace, DataAccessPolicy policy) {
        this.namespace = namespace;
        configuredFunctions = policy.allowFunctions();
    }

    /// Returns whether `function` has side effects on the server or reads data outside the tables. No setting
    /// allows such a function.
    static boolean isUnsafeFunction(String function) {
        return !PostgresBuiltIns.ALLOWED_FUNCTIONS.contains(function)
                && PostgresBuiltIns.UNSAFE_FUNCTION_PATTERN.matcher(function).matches();
    }

    static SqlException createUnknownFunctionError(String name) {
        return new SqlException(
                ProblemCode.FUNCTION_NOT_ALLOWED,
                "PostgreSQL has no function " + name + "."
                        + PostgresReplacementHints.findReplacementHint(name)
                                .orElseGet(() -> SqlNameSuggester.formatNameSuggestions(
                                        name, PostgresBuiltIns.ALLOWED_FUNCTIONS)));
    }

    static SqlException createUnsafeFunctionError(String function) {
        return new SqlException(
                ProblemCode.UNSAFE_FUNCTION,
                "The function " + function + " acts on the server or reads past the tables, so it never runs.");
    }

    /// Validates a call of `function` and returns the schema to qualify it with, or empty if it needs no
    /// qualifier.
    Optional<String> resolveFunctionSchema(Optional<Identifier> explicitSchema, Identifier function) {
        String name = function.value();
        if (isUnsafeFunction(name)) {
            throw createUnsafeFunctionError(name);
        }
        List<String> candidateSchemas = namespace.functionSchemas().getOrDefault(name, List.of());
        boolean builtIn = PostgresBuiltIns.ALLOWED_FUNCTIONS.contains(name)
                || (namespace.builtInFunctions().contains(name) && isPureOrConfiguredFunction(CATALOG_SCHEMA, name));
        if (explicitSchema.isPresent()) {
            String schema = explicitSchema.get().value();
            if (schema.equals(CATALOG_SCHEMA)
                    ? builtIn
                    : candidateSchemas.contains(schema) && isPureOrConfiguredFunction(schema, name)) {
                return Optional.empty();
            }
            throw createFunctionNotAllowedError(schema + "." + name);
        }
        if (!function.quoted() && PostgresBuiltIns.SPECIAL_FORMS.contains(name)) {
            return Optional.empty();
        }
        Optional<String> userDefinedSchema = selectPreferredSchema(candidateSchemas.stream()
                .filter(schema -> isPureOrConfiguredFunction(schema, name))
                .toList());
        if (builtIn
                && (userDefinedSchema.isEmpty() || namespace.builtInFunctions().contains(name))) {
            // A user-defined function of the same name would win overload resolution wherever its argument types match
            // better.
            return candidateSchemas.isEmpty() ? Optional.empty() : Optional.of(CATALOG_SCHEMA);
        }
        return Optional.of(userDefinedSchema.orElseThrow(() -> createFunctionNotAllowedError(name)));
    }

    /// Validates `type` and returns the schema to qualify it with, or empty if it needs no qualifier.
    Optional<String> resolveTypeSchema(TypeName type) {
        String name = type.name();
        Optional<String> explicitSchema = type.schema().map(Identifier::value);
        List<String> candidateSchemas = namespace.typeSchemas().getOrDefault(name, List.of());
        if ((PostgresBuiltIns.ALLOWED_TYPES.contains(name)
                        && explicitSchema.orElse(CATALOG_SCHEMA).equals(CATALOG_SCHEMA))
                || explicitSchema.filter(candidateSchemas::contains).isPresent()) {
            return Optional.empty();
        }
        if (PostgresBuiltIns.CATALOG_TYPES.contains(name) || name.startsWith("pg_")) {
            throw new SqlException(
                    ProblemCode.CATALOG_ACCESS, "The type " + name + " reads PostgreSQL's own catalogs.");
        }
        return Optional.of(selectPreferredSchema(candidateSchemas)
                .filter(_ -> explicitSchema.isEmpty())
                .orElseThrow(() -> createUnknownTypeError(name)));
    }

    void requireAllowedOperator(String operator) {
        if (!PostgresBuiltIns.ALLOWED_OPERATORS.contains(operator)
                && !namespace.extensionOperators().contains(operator)) {
            throw new SqlException(
                    ProblemCode.UNSUPPORTED_SYNTAX,
                    "The operator " + operator + " is not available."
                            + PostgresReplacementHints.findReplacementHint(operator)
                                    .orElse(""));
        }
    }

    /// Validates an identifier that may or may not be a call. Throws only if the server has a disallowed function
    /// or a catalog type called `name`.
    void requireNoForbiddenFunction(String name) {
        boolean forbiddenBuiltIn = namespace.builtInFunctions().contains(name)
                && !PostgresBuiltIns.ALLOWED_FUNCTIONS.contains(name)
                && !PostgresBuiltIns.ALLOWED_TYPES.contains(name);
        if (forbiddenBuiltIn
                || PostgresBuiltIns.CATALOG_TYPES.contains(name)
                || namespace.functionSchemas().containsKey(name)) {
            throw isUnsafeFunction(name) ? createUnsafeFunctionError(name) : createFunctionNotAllowedError(name);
        }
    }

    private boolean isPureOrConfiguredFunction(String schema, String name) {
        return namespace.pureFunctionSchemas().getOrDefault(name, List.of()).contains(schema)
                || configuredFunctions.contains(name)
                || configuredFunctions.contains(schema + "." + name);
    }

    /// Returns the first of `schemas` on the search path. If none is on it, returns the only element, or empty if
    /// there is not exactly one.
    private Optional<String> selectPreferredSchema(List<String> schemas) {
        return namespace.searchPath().stream()
                .filter(schemas::contains)
                .findFirst()
                .or(() -> schemas.size() == 1 ? Optional.of(schemas.getFirst()) : Optional.empty());
    }

    private static SqlException createUnknownTypeError(String name) {
        return new SqlException(
                ProblemCode.UNSUPPORTED_SYNTAX,
                "There is no type " + name + " to cast to."
                        + PostgresReplacementHints.findReplacementHint(name).orElse(""));
    }

    private SqlException createFunctionNotAllowedError(String name) {
        boolean exists = name.contains(".")
                || namespace.builtInFunctions().contains(name)
                || namespace.functionSchemas().containsKey(name);
        return exists
                ? new SqlException(
                        ProblemCode.FUNCTION_NOT_ALLOWED,
                        "The function " + name
                                + " is not on the list of allowed functions. An admin can add it to allow_functions.")
                : createUnknownFunctionError(name);
    }
}
