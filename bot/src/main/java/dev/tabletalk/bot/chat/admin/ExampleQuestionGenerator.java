package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Derives a database's topics and example questions from its metrics and visible names, without a model call.
final class ExampleQuestionGenerator {
    static final int MAX_QUESTIONS = 3;

    private final List<Table> tables;
    private final KnowledgeBase knowledgeBase;
    private final List<String> metricQuestions;

    ExampleQuestionGenerator(Schema schema, KnowledgeBase knowledgeBase, List<String> metricQuestions) {
        // Tables with a date column come first, largest first: they tend to record events, which is what users ask
        // about.
        this.tables = schema.getVisibleTables().stream()
                .sorted(Comparator.comparing(
                                (Table table) -> findVisibleColumn(table, ExampleQuestionGenerator::isDateColumn)
                                        .isEmpty())
                        .thenComparingLong(table -> -table.estimatedRows().orElse(0)))
                .toList();
        this.knowledgeBase = knowledgeBase;
        this.metricQuestions = metricQuestions;
    }

    List<String> listTopics() {
        return tables.stream()
                .map(ExampleQuestionGenerator::humanizeTableName)
                .distinct()
                .toList();
    }

    List<String> generateQuestions() {
        Stream<String> verified = knowledgeBase.getVerifiedQuestions().stream().map(VerifiedQuestion::question);
        Stream<String> generated =
                tables.stream().limit(MAX_QUESTIONS).flatMap(ExampleQuestionGenerator::generateTableQuestions);
        return Stream.concat(metricQuestions.stream(), Stream.concat(verified, generated))
                .distinct()
                .limit(MAX_QUESTIONS)
                .toList();
    }

    private static Stream<String> generateTableQuestions(Table table) {
        String countQuestion = "Number of " + humanizeTableName(table)
                + (humanizeTableName(table).endsWith("s") ? "" : " records");
        List<String> questions = Stream.concat(
                        findVisibleColumn(table, ExampleQuestionGenerator::isDateColumn)
                                .map(_ -> countQuestion + " by month")
                                .stream(),
                        findVisibleColumn(table, ExampleQuestionGenerator::isCategoryColumn)
                                .map(category -> countQuestion + " by " + humanizeIdentifier(category.name()))
                                .stream())
                .toList();
        return questions.isEmpty() ? Stream.of(countQuestion) : questions.stream();
    }

    private static Optional<Column> findVisibleColumn(Table table, Predicate<Column> predicate) {
        return table.getVisibleColumns().stream().filter(predicate).findFirst();
    }

    private static boolean isDateColumn(Column column) {
        return column.type().family().isDateOrTimestamp();
    }

    private static boolean isCategoryColumn(Column column) {
        return column.type().family() == TypeFamily.ENUM || column.values() instanceof CategoricalValueProfile;
    }

    private static String humanizeTableName(Table table) {
        return humanizeIdentifier(table.name().name());
    }

    private static String humanizeIdentifier(String identifier) {
        return String.join(" ", IdentifierSplitter.splitIdentifier(identifier));
    }
}
