package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.query.facts.TableFact.DeprecatedTable;
import dev.tabletalk.core.query.facts.TableFact.DisclaimedSubject;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Finds whether a table is a copy, is deprecated, or disclaims a subject.
final class DeprecationDetector {
    private static final Pattern DEPRECATION_COMMENT =
            Pattern.compile("(?i)^\\W*(deprecated|obsolete|legacy|retired)\\b"
                    + "|\\b(do not|don't|never) (use|query|report)( (it|this|this table|on it))?( for report\\w*)? *([.;,!]|$)"
                    + "|\\b(no longer (used|updated|loaded|refreshed|maintained)|unmaintained|out of date)|\\b(superseded|replaced) by"
                    + "|\\b(stale|incomplete|partial|frozen|old|backup) copy");
    private static final Pattern COPY_AFFIX = Pattern.compile(
            "backup|bak|bkp|bk|old|copy|tmp|temp|legacy|deprecated|obsolete|scratch|restored?|stg|stage|staging|raw|archived?|prev|orig|wip|sample|dev|test|z+|\\d{6,8}");
    private static final Pattern COPY_COMMENT =
            ColumnTraits.compileWords("(?:copy|duplicate|subset|extract|sample|backup) of|merged into");
    private static final Pattern DISCLAIMER = Pattern.compile(
            "(?i)(?:(?:^|[.;,:(-] *|\\b(?:are|is) )not"
                    + "(?: yet| actual| real| booked| confirmed)*|\\b(?:not|never|don't) use (?:it |this )?for) (\\p{L}+) *(?:[.;,)]|$)");
    /// A sentence that names the table for a subject: "Hauled freight is in loads", "For sales, see
    /// orders".
    private static final List<Pattern> REDIRECTIONS = Stream.of(
                    "SUBJECT (?:is|are|lives?)(?: \\w+ed| kept| held)? in (?:the )?TABLE",
                    "for SUBJECT,? (?:see|use) TABLE",
                    "(?:see|use) TABLE for SUBJECT(?= *(?:[.;,)]|$))")
            .map(sentence -> Pattern.compile("(?i)(?:^|[.;:(] *|, +)"
                    + sentence.replace("SUBJECT", "(?<subject>\\p{L}+(?: \\p{L}+){0,2}?)")
                            .replace("TABLE", "(?:\\w+\\.)?(?<table>\\w+)")))
            .toList();

    private static final Pattern VERSIONED_NAME = Pattern.compile("(.+(?:_v|V))(\\d{1,3})");
    private static final int MAX_VERSION_STEP = 5;
    private static final double MIN_SHARED_COLUMN_SHARE = 0.6;

    private DeprecationDetector() {}

    static Stream<TableFact> detectDeprecation(Table table, Schema schema) {
        String comment = table.comment().orElse("");
        List<String> words = IdentifierSplitter.splitIdentifier(table.name().name());
        boolean namedAsCopy = words.stream().anyMatch(COPY_AFFIX.asMatchPredicate())
                || COPY_COMMENT.matcher(comment).find();
        boolean declared = DEPRECATION_COMMENT.matcher(comment).find();
        Optional<TableName> laterVersion = findLaterVersion(table, schema);
        if (laterVersion.isPresent()) {
            return Stream.of(new DeprecatedTable(laterVersion));
        }
        Stream<TableFact> disclaimers = Stream.concat(
                REDIRECTIONS.stream()
                        .flatMap(sentence -> sentence.matcher(comment).results())
                        .flatMap(match -> schema.findTablesByName(match.group("table")).stream()
                                .filter(other ->
                                        !other.isHidden() && !other.name().equals(table.name()))
                                .limit(1)
                                .map(other -> new DisclaimedSubject(
                                        match.group("subject").toLowerCase(Locale.ROOT), Optional.of(other.name())))),
                DISCLAIMER
                        .matcher(comment)
                        .results()
                        .map(match ->
                                new DisclaimedSubject(match.group(1).toLowerCase(Locale.ROOT), Optional.empty())));
        if (!namedAsCopy && !declared) {
            return disclaimers;
        }
        List<String> stem = words.stream()
                .filter(word -> !COPY_AFFIX.matcher(word).matches() && !word.matches("v?\\d+"))
                .toList();
        List<String> commentWords = List.of(comment.split("\\W+", -1));
        Optional<TableName> original = schema.getVisibleTables().stream()
                .filter(other -> !other.name().equals(table.name())
                        && !DEPRECATION_COMMENT
                                .matcher(other.comment().orElse(""))
                                .find())
                .filter(other -> commentWords.contains(other.name().name())
                        || ColumnTraits.formatWords(other.name().name())
                                .replaceFirst("^(fct|fact|dim) ", "")
                                .equals(String.join(" ", stem).replaceFirst("^(fct|fact|dim) ", "")))
                .filter(other -> declared || hasSimilarColumns(table, other))
                .min(Comparator.comparing((Table other) -> !hasSimilarColumns(table, other))
                        .thenComparing(other ->
                                !other.name().schema().equals(table.name().schema())))
                .map(Table::name);
        return declared || original.isPresent() ? Stream.of(new DeprecatedTable(original)) : disclaimers;
    }

    /// Returns `sales_v3` for `sales_v1`.
    private static Optional<TableName> findLaterVersion(Table table, Schema schema) {
        Matcher name = VERSIONED_NAME.matcher(table.name().name());
        if (!name.matches()) {
            return Optional.empty();
        }
        int version = Integer.parseInt(name.group(2));
        return IntStream.rangeClosed(version + 1, version + MAX_VERSION_STEP)
                .mapToObj(later -> new TableName(table.name().schema(), name.group(1) + later))
                .filter(other -> schema.findTable(other)
                        .filter(later -> !later.isHidden() && hasSimilarColumns(table, later))
                        .filter(later -> later.comment()
                                .filter(DEPRECATION_COMMENT.asPredicate())
                                .isEmpty())
                        .isPresent())
                .reduce((_, later) -> later);
    }

    private static boolean hasSimilarColumns(Table table, Table other) {
        long sharedCount = table.columns().stream()
                .filter(column -> other.findColumn(column.name()).isPresent())
                .count();
        return sharedCount >= MIN_SHARED_COLUMN_SHARE * table.columns().size();
    }
}
