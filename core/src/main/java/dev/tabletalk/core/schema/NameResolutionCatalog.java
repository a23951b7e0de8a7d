package dev.tabletalk.core.schema;

import java.util.List;
import java.util.Map;
import java.util.Set;

/// The catalog data that is needed to resolve unqualified function, type and operator names in a database.
///
/// @param database the database name
/// @param searchPath the login's search path, without `pg_catalog`
/// @param typeSchemas for each user-defined enum, domain, range or extension type name, the schemas that define it
/// @param functionSchemas for each function name outside `pg_catalog`, the schemas that define it. An extension's
///     overloads of built-in functions, such as `max(citext)`, are excluded.
/// @param pureFunctionSchemas the same mapping for the side-effect-free functions of PostgreSQL's bundled extensions,
///     such as `unaccent`
/// @param builtInFunctions the names of this server's functions in `pg_catalog`
/// @param extensionOperators the symbols of the operators that extensions define
public record NameResolutionCatalog(
        String database,
        List<String> searchPath,
        Map<String, List<String>> typeSchemas,
        Map<String, List<String>> functionSchemas,
        Map<String, List<String>> pureFunctionSchemas,
        Set<String> builtInFunctions,
        Set<String> extensionOperators) {}
