package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlLexer;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Scans a rejected statement for a problem that is more severe than the first one found. A draft that also accesses a
/// catalog or a hidden object must not be sent for repair because a repairable error came first.
final class SqlRejectionClassifier {
    private static final Set<String> TOKENS_BEFORE_TABLE_NAME = WordSetParser.parseWords("from join table only . ,");
    private static final Pattern CATALOG_TABLE_PATTERN = Pattern.compile(
            "pg_(stat.*|class|attribute|namespace|proc|type|roles|user|shadow|auth.*|database|settings|tables|views|index.*|locks|largeobject.*)");

    private final Schema schema;
    private final List<Token> tokens;

    /// The aliases and CTE names that the statement defines. They need not refer to database objects.
    private final Set<String> localNames = new HashSet<>();

    SqlRejectionClassifier(Schema schema, String sql) {
        this.schema = schema;
        tokens = SqlLexer.tokenizeSql(sql.replace('`', '"'));
        for (int i = 1; i < tokens.size(); i++) {
            if (tokens.get(i - 1).matchesText("as")) {
                localNames.add(tokens.get(i).value());
            }
            if (i > 1 && tokens.get(i - 1).matchesText("as") && tokens.get(i).matchesText("(")) {
                localNames.add(tokens.get(i - 2).value());
            }
        }
    }

    Problem selectMostSevereProblem(Problem firstProblem) {
        return detectUnsafeFunction()
                .or(this::detectCatalogAccess)
                .or(this::detectHiddenTable)
                .or(this::detectHiddenColumn)
                .or(() -> detectOtherDialectFunction(firstProblem))
                .orElse(firstProblem);
    }

    /// Detects an unsafe function in attribute notation: PostgreSQL parses `g.pg_sleep` as a call.
    private Optional<Problem> detectUnsafeFunction() {
        return IntStream.range(1, tokens.size())
                .filter(i -> tokens.get(i - 1).matchesText("."))
                .mapToObj(i -> tokens.get(i).value())
                .filter(name -> !name.equals("version")
                        && SqlAllowList.isUnsafeFunction(name)
                        && schema.getNamespace().builtInFunctions().contains(name))
                .findFirst()
                .map(name -> SqlAllowList.createUnsafeFunctionError(name).toProblem());
    }

    private Optional<Problem> detectCatalogAccess() {
        return findCandidateTableNames()
                .filter(name -> CATALOG_TABLE_PATTERN.matcher(name).matches()
                        && schema.findTablesByName(name).isEmpty())
                .findFirst()
                .map(_ -> SqlException.forCatalogAccess().toProblem());
    }

    private Optional<Problem> detectHiddenTable() {
        Set<String> columns = listReferencedTableColumns().map(Column::name).collect(Collectors.toSet());
        return findCandidateTableNames()
                .filter(name -> !columns.contains(name))
                .map(schema::findTablesByName)
                .filter(tables -> !tables.isEmpty() && tables.stream().allMatch(Table::isHidden))
                .findFirst()
                .map(tables -> SqlException.forHiddenTable(tables.getFirst()).toProblem());
    }

    private Optional<Problem> detectHiddenColumn() {
        Set<String> names = tokens.stream()
                .filter(Token::isIdentifier)
                .map(Token::value)
                .collect(Collectors.toCollection(HashSet::new));
        names.removeAll(localNames);
        names.removeIf(name -> !schema.findTablesByName(name).isEmpty());
        listReferencedTableColumns()
                .filter(column -> !column.isHidden())
                .forEach(column -> names.remove(column.name()));
        return findReferencedTables()
                .flatMap(table -> table.columns().stream()
                        .filter(column -> names.contains(column.name()))
                        .map(column ->
                                SqlException.forHiddenColumn(table, column).toProblem()))
                .findFirst();
    }

    /// Detects a function of another dialect if `firstProblem` is an unknown column. In `DATEDIFF(day, a, b)` the
    /// error is the function, not the unknown column `day`.
    private Optional<Problem> detectOtherDialectFunction(Problem firstProblem) {
        return IntStream.range(1, firstProblem.code() == ProblemCode.UNKNOWN_COLUMN ? tokens.size() : 0)
                .filter(i -> tokens.get(i).matchesText("("))
                .mapToObj(i -> tokens.get(i - 1).value())
                .filter(name ->
                        PostgresReplacementHints.findReplacementHint(name).isPresent()
                                && !schema.getNamespace().functionSchemas().containsKey(name))
                .findFirst()
                .map(name -> SqlAllowList.createUnknownFunctionError(name).toProblem());
    }

    private Stream<String> findCandidateTableNames() {
        return IntStream.range(1, tokens.size())
                .filter(i -> tokens.get(i).isIdentifier() && tokens.get(i - 1).matchesAnyText(TOKENS_BEFORE_TABLE_NAME))
                .mapToObj(i -> tokens.get(i).value())
                .filter(name -> !localNames.contains(name))
                .distinct();
    }

    private Stream<Table> findReferencedTables() {
        return findCandidateTableNames()
                .flatMap(name -> schema.findTablesByName(name).stream())
                .filter(table -> !table.isHidden());
    }

    private Stream<Column> listReferencedTableColumns() {
        return findReferencedTables().flatMap(table -> table.columns().stream());
    }
}
