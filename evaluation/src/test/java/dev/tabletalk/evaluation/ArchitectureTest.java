package dev.tabletalk.evaluation;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final String ROOT_PACKAGE = "dev.tabletalk";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT_PACKAGE);

    /// `(**)` makes each package a slice. The other patterns merge each package with its sub-packages.
    @ParameterizedTest
    @ValueSource(strings = {"(**)", "(*)..", "(*).(*)..", "(*).(*).(*)..", "(*).(*).(*).(*).."})
    void forbidsPackageCycles(String slicePattern) {
        slices().matching(ROOT_PACKAGE + "." + slicePattern)
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @ParameterizedTest
    @CsvSource({
        "core, charts bot evaluation testkit",
        "charts, bot evaluation testkit",
        "bot, evaluation testkit",
        "testkit, core charts bot evaluation",
        "bot.service, bot.chat bot.adapter bot.app",
        "bot.chat, bot.adapter bot.app",
        "bot.adapter, bot.app",
        "bot.adapter.http, bot.chat",
        "bot.adapter.cli, bot.chat",
        "bot.adapter.slack, bot.adapter.teams bot.service.access bot.service.query bot.chat.conversation bot.chat.admin bot.chat.inbox",
        "bot.adapter.teams, bot.adapter.slack bot.service.access bot.service.query bot.chat.conversation bot.chat.admin bot.chat.inbox",
        "core.guard, core.execution core.llm",
        "core.planning, core.guard"
    })
    void forbidsReverseDependencies(String sourcePackage, String forbiddenPackages) {
        noClasses()
                .that()
                .resideInAnyPackage(toPackagePatterns(sourcePackage))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(toPackagePatterns(forbiddenPackages))
                .check(CLASSES);
    }

    @ParameterizedTest
    @CsvSource({
        "com.slack, bot.adapter.slack",
        "com.microsoft, bot.adapter.teams",
        "dev.langchain4j, core.llm",
        "org.knowm, charts"
    })
    void confinesLibraryToItsPackage(String library, String allowedPackage) {
        noClasses()
                .that()
                .resideOutsideOfPackages(toPackagePatterns(allowedPackage))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library + "..")
                .check(CLASSES);
    }

    @Test
    void confinesStateSqlToStores() {
        assertThat(findCallers("org\\.jdbi\\.v3\\.core\\.Handle\\..*"))
                .isNotEmpty()
                .allMatch(name -> name.endsWith("Store"));
    }

    @Test
    void executesStatementsOnlyThroughQueryRunner() {
        assertThat(findCallers(".*\\.QueryExecutor\\.(executeQuery|streamQuery)\\(.*"))
                .containsExactly("QueryRunner");
    }

    @Test
    void runsQueriesOnlyThroughQueryService() {
        assertThat(findCallers(".*\\.QueryEngine\\.(answerQuestion|runQuery|exportRows)\\(.*"))
                .containsExactlyInAnyOrder(
                        "QueryEngine",
                        "QueryService",
                        "PipelineStrategy",
                        "FullResultCollector",
                        "WrongDraftSuite",
                        "MetricFlowComparison");
    }

    @Test
    void requiresUniqueSimpleNames() {
        Map<String, List<String>> classNamesBySimpleName = CLASSES.stream()
                .filter(type -> type.isTopLevelClass() || type.isMemberClass())
                .filter(type -> !type.getSimpleName().equals("package-info"))
                .collect(groupingBy(JavaClass::getSimpleName, mapping(JavaClass::getName, toList())));

        assertThat(classNamesBySimpleName.values())
                .filteredOn(names -> names.size() > 1)
                .isEmpty();
    }

    /// Returns the simple names of the top-level classes that use a method whose full name matches `methodRegex`.
    private static List<String> findCallers(String methodRegex) {
        return CLASSES.stream()
                .filter(type -> type.getCodeUnitAccessesFromSelf().stream()
                        .anyMatch(access -> access.getTarget().getFullName().matches(methodRegex)))
                .map(type -> type.getName().replaceAll(".*\\.|\\$.*", ""))
                .distinct()
                .toList();
    }

    private static String[] toPackagePatterns(String packageNames) {
        return Arrays.stream(packageNames.split(" ", -1))
                .map(name -> ROOT_PACKAGE + "." + name + "..")
                .toArray(String[]::new);
    }
}
