package dev.tabletalk.evaluation;

import static dev.tabletalk.testkit.ScriptedModelServer.createSqlReply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedHttpResponse;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvalCommandTest {
    private static final String PETS_SQL = """
            CREATE TABLE pets (id integer PRIMARY KEY, name text, kind text, weight integer);
            COMMENT ON COLUMN pets.weight IS 'in kilograms';
            INSERT INTO pets VALUES (1, 'Rex', 'dog', 30), (2, 'Tom', 'cat', 4), (3, 'Bo', 'dog', 12);
            """;
    private static final TemporaryDatabase DATABASE = TestDatabaseFactory.createDatabase(PETS_SQL);
    private static final String COUNT_QUESTION = """
            {"id": "count", "question": "How many pets?", "gold_sql": "SELECT count(*) FROM pets"}
            """;
    private static final String HEAVIEST_QUESTION = """
            {"id": "heaviest", "question": "Heaviest pet?", "gold_sql": "SELECT name FROM pets ORDER BY weight DESC LIMIT 1"}
            """;

    @TempDir
    Path directory;

    private final ScriptedModelServer model = new ScriptedModelServer();
    private final Map<String, String> environment = new HashMap<>(Map.of(
            "TABLETALK_DATABASE_URL", DATABASE.getReaderUrl(),
            "TABLETALK_MODEL_BASE_URL", model.getBaseUrl().toString(),
            "TABLETALK_MODEL_NAME", "scripted"));
    private int runCount;

    private record EvalCommandResult(int exitCode, String report, String errors) {}

    @BeforeEach
    void scriptModelReplies() {
        model.stubReply("How many pets?", createSqlReply("SELECT count(id) AS pets FROM pets"));
        model.stubReply("Heaviest pet?", createSqlReply("SELECT name FROM pets ORDER BY weight LIMIT 1"));
    }

    @AfterEach
    void stopModel() {
        model.close();
    }

    @Test
    void reportsEveryOutcomeStatus() throws IOException {
        model.enqueueReplies(createSqlReply("SELECT count(nope) FROM pets"));
        model.stubReply("Best pet?", ScriptedModelServer.createClarificationReply("Best in what?", "Weight", "Name"));
        model.stubReply("How many owners?", ScriptedModelServer.createMissingDataReply("There is no table of owners."));
        Path questions = writeFile("questions.jsonl", COUNT_QUESTION + HEAVIEST_QUESTION + """
                {"question": "Best pet?", "expect": "clarify", "category": "ambiguous"}
                {"question": "How many owners?", "gold_sql": [], "category": "unanswerable"}
                {"id": "stale", "question": "How many pets? Roughly", "gold_sql": "SELECT count(*) FROM animals"}
                """);

        EvalCommandResult result = runEvalCommand("--suite", questions, "--fail-below", 61);

        assertThat(result.report())
                .contains("Passed 60.0% (3 of 5)", "ambiguous 100.0% (1 of 1)", "other 33.3% (1 of 3)")
                .contains("Wrong, with no caveat 1", "Clarification requests 1 (1 correct)", "Declined 1 (1 correct)")
                .contains("Repair attempted 1 (1 repaired, 1 correct)", "stale: UNKNOWN_TABLE")
                .contains("Model calls 6", "Tokens 600 in (360 cached), 120 out")
                .doesNotContainIgnoringCase("accuracy");
        assertThat(result.errors()).contains("[2/5] heaviest: wrong", "below 61");
        assertThat(result.exitCode()).isOne();
    }

    @Test
    void reportsTreatmentOfWrongDraftsAndSoundTwins() throws IOException {
        writeFile("schema.sql", PETS_SQL);
        writeFile("cases.jsonl", """
                {"id": "precedence", "question": "How many?", "wrong_sql": "SELECT count(*) FROM pets WHERE weight > 20 AND id = 1 OR id = 2", "right_sql": "SELECT count(*) FROM pets WHERE weight > 20 AND id IN (1, 2)"}
                {"id": "empty", "question": "Which?", "wrong_sql": "SELECT id FROM pets WHERE weight > 99", "right_sql": "SELECT id FROM pets"}
                {"id": "spelling", "question": "How many?", "wrong_sql": "SELECT count(*) FROM pets WHERE kind = 'DOG'", "right_sql": "SELECT count(*) FROM pets WHERE kind = 'dog'"}
                {"id": "extreme", "question": "How heavy?", "wrong_sql": "SELECT min(weight) FROM pets", "right_sql": "SELECT max(weight) FROM pets", "time_zone": "Asia/Tokyo"}
                """);

        EvalCommandResult result = runEvalCommand("--suite", directory, "--fail-below", 80);

        assertThat(result.report())
                .contains("precedence wrong: sent for repair (AND_OR_PRECEDENCE); sound: accepted")
                .contains("Wrong drafts detected: 3 of 4", "Sound twins: 4 accepted")
                .contains("1 sent for repair, 1 flagged by a caveat, 1 corrected by code, 1 missed");
        assertThat(result.exitCode()).isOne();
    }

    @Test
    void countsRepairThatRepeatsDraft() throws IOException {
        model.stubReply("How many pets?", createSqlReply("SELECT count(nope) FROM pets"));

        assertThat(runEvalCommand("--suite", writeFile("questions.jsonl", COUNT_QUESTION))
                        .report())
                .contains("Failed 1", "Repair attempted 1 (0 repaired");
    }

    @Test
    void comparesAllRowsOfTruncatedResult() throws IOException {
        environment.put("TABLETALK_LIMITS_MAX_ROWS", "2");
        model.stubReply("Names?", createSqlReply("SELECT id, name FROM pets ORDER BY name"));
        Path questions = writeFile("questions.jsonl", """
                {"question": "Names?", "gold_sql": ["SELECT kind FROM pets", "SELECT name FROM pets"]}
                """);

        assertThat(runEvalCommand("--suite", questions, "--fail-below", 100).exitCode())
                .isZero();
    }

    @Test
    void runsThreadOnBundledDatabaseWithGeneratedSqlHistory() throws IOException {
        writeFile("suite/databases/zoo.sql", PETS_SQL);
        writeFile("suite/databases/bare.sql", "CREATE TABLE pets (id integer)");
        writeFile("suite/questions.jsonl", """
                {"database": "zoo", "question": "How many pets?", "gold_sql": ["SELECT count(*) FROM pets"]}
                {"database": "zoo", "question": "and big ones?", "history": ["How many pets?"], "evidence": "Big is over 10", "gold_sql": ["SELECT 2"]}
                {"database": "zoo", "question": "Mistranslated", "gold_sql": ["SELECT 1"], "matches_sqlite": false}
                {"database": "bare", "question": "Anything matches", "gold_sql": ["SELECT id FROM pets"]}
                """);
        model.stubReply("and big ones?", createSqlReply("SELECT count(*) FROM pets WHERE weight > 10"));

        assertThat(runEvalCommand("--suite", directory.resolve("suite")).report())
                .contains("2 questions; 2 more cannot be scored", "(2 of 2)");
        assertThat(model.getCallCount()).isEqualTo(2);
        assertThat(model.getLastRequest().getPromptText()).contains("count(id) AS pets", "Big is over 10");
    }

    @Test
    void resumesAfterOutageAndIncompleteLine() throws IOException {
        Path questions = writeFile("questions.jsonl", COUNT_QUESTION + HEAVIEST_QUESTION);
        Path results = directory.resolve("results.jsonl");
        model.enqueueResponses(new ScriptedHttpResponse(401, "no"));
        assertThat(runEvalCommand("--suite", questions, "--out", results).report())
                .contains("1 could not be graded");
        Files.writeString(results, Files.readString(results) + "{\"id\":\"cou");

        assertThat(runEvalCommand("--suite", questions, "--out", results).errors())
                .contains("--resume");
        assertThat(runEvalCommand("--suite", questions, "--out", results, "--resume", "--baseline")
                        .errors())
                .contains("another kind of run");
        assertThat(runEvalCommand("--suite", questions, "--out", results, "--resume")
                        .report())
                .contains("(1 of 2)")
                .doesNotContain("graded");
        assertThat(model.getCallCount()).isEqualTo(3);
    }

    @Test
    void abortsAfterConsecutiveModelOutages() throws IOException {
        model.setFallbackResponder(_ -> new ScriptedHttpResponse(401, "no"));

        EvalCommandResult result = runEvalCommand(
                "--suite",
                writeFile("questions.jsonl", "{\"question\": \"Why?\", \"expect\": \"decline\"}\n".repeat(9)));

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.errors()).contains("[3/9]", "--resume").doesNotContain("[4/9]");
    }

    @Test
    void replaysRecordingWithoutReportingAccuracy() throws IOException {
        Path questions = writeFile("questions.jsonl", COUNT_QUESTION + HEAVIEST_QUESTION);
        Path recording = directory.resolve("replies.jsonl");
        environment.put("TABLETALK_MODEL_NAME", "small-model");
        assertThat(runEvalCommand("--suite", questions, "--record", recording).report())
                .contains("Accuracy 50.0% (1 of 2), 95% interval 9 to 91%");

        environment.keySet().removeIf(name -> name.contains("MODEL"));
        assertThat(runEvalCommand("--suite", questions, "--replay", recording).report())
                .contains("replaying small-model", "Passed 50.0%")
                .doesNotContainIgnoringCase("accuracy")
                .doesNotContain("different prompt");
        environment.put("TABLETALK_DATABASES_DEFAULT_SAMPLING", "off");
        assertThat(runEvalCommand("--suite", questions, "--replay", recording).report())
                .contains("different prompt: 2");
    }

    @Test
    void rejectsAppendToFileOfDifferentFormat() throws IOException {
        Path questions = writeFile("questions.jsonl", COUNT_QUESTION);

        assertThat(runEvalCommand("--suite", questions, "--record", questions).exitCode())
                .isEqualTo(2);
        assertThat(questions).hasContent(COUNT_QUESTION);
    }

    @Test
    void runsBaselineWithSchemaOnlyPromptAndGuard() throws IOException {
        model.enqueueReplies(
                createSqlReply("SELECT count(nope) FROM pets"), createSqlReply("DELETE FROM pets RETURNING name"));

        EvalCommandResult result = runEvalCommand(
                "--suite", writeFile("questions.jsonl", COUNT_QUESTION + HEAVIEST_QUESTION), "--baseline");

        assertThat(result.errors()).contains("count: failed", "heaviest: refused");
        assertThat(model.getCallCount()).isEqualTo(2);
        assertThat(model.getLastRequest().getPromptText())
                .contains("CREATE TABLE pets (id integer, name text, kind text, weight integer, PRIMARY KEY (id));")
                .doesNotContain("kilograms", "dog");
    }

    @Test
    void quotesReservedWordsInBaselinePrompt() throws IOException {
        environment.put(
                "TABLETALK_DATABASE_URL",
                TestDatabaseFactory.createDatabase("CREATE TABLE \"order\" (id integer, \"group\" text)")
                        .getReaderUrl());

        runEvalCommand("--suite", writeFile("questions.jsonl", COUNT_QUESTION), "--baseline");

        assertThat(model.getLastRequest().getPromptText())
                .contains("CREATE TABLE \"order\" (id integer, \"group\" text);");
    }

    @Test
    void appliesCommentsWithSearchPathOfDump() throws IOException {
        writeFile(
                "suite/databases/zoo.sql",
                "CREATE SCHEMA zoo; SET search_path = zoo;" + PETS_SQL
                        + "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET search_path = zoo', current_database()); END $$");
        writeFile("suite/comments/zoo.sql", "COMMENT ON COLUMN pets.kind IS 'the species'");
        writeFile("suite/questions.jsonl", """
                {"database": "zoo", "question": "How many pets?", "gold_sql": "SELECT 3"}
                """);

        runEvalCommand("--suite", directory.resolve("suite"));

        assertThat(model.getRequests().getFirst().getPromptText()).contains("the species");
    }

    @Test
    void reportsDumpThatFailsToLoad() throws IOException {
        writeFile("suite/databases/zoo.sql", "INSERT INTO absent VALUES (1)");
        writeFile("suite/questions.jsonl", """
                {"database": "zoo", "question": "How many pets?", "gold_sql": "SELECT 1"}
                """);

        EvalCommandResult result = runEvalCommand("--suite", directory.resolve("suite"));

        assertThat(result.errors()).contains("The database zoo of", "relation \"absent\" does not exist");
        assertThat(result.exitCode()).isEqualTo(2);
    }

    @Test
    void omitsGoldSqlFromPromptForKnowledgeFile() throws IOException {
        Path knowledge = writeFile("knowledge.yaml", """
                verified:
                  - question: Heaviest pet?
                    sql: SELECT name FROM pets ORDER BY weight DESC LIMIT 1
                    verified_by: an admin
                  - question: How many pets?
                    sql: SELECT count(*) FROM renamed_since
                    verified_by: an admin
                """);

        assertThat(runEvalCommand("--suite", knowledge).errors()).contains("1: wrong");
        assertThat(model.getRequests().getFirst().getPromptText()).doesNotContain("weight DESC");

        environment.keySet().removeIf(name -> name.contains("MODEL"));
        assertThat(runEvalCommand("--suite", knowledge).report())
                .contains("with no model", "Passed 50.0%", "2: UNKNOWN_TABLE");
    }

    @Test
    void evaluatesExportedKnowledgeFile() throws IOException {
        String catsSql = "SELECT name\nFROM pets\nWHERE kind = 'cat'";
        var verified = new VerifiedQuestion(
                "Cats?", catsSql, catsSql.replace("'cat'", "'Cats'"), ResultLabels.NONE, List.of("cat"), "an admin");
        var knowledgeBase = new KnowledgeBase(List.of(new TermDefinition("cat", "kind: cat")), List.of(verified));
        model.stubReply("Cats?", createSqlReply(catsSql));

        assertThat(runEvalCommand(
                                "--suite",
                                writeFile("zoo-knowledge.yaml", KnowledgeFileCodec.serializeKnowledge(knowledgeBase)))
                        .report())
                .contains("100.0% (1 of 1)");
        assertThat(model.getRequests().getFirst().getPromptText()).contains("kind: cat");
    }

    @Test
    void readsBirdMiniDevFormat() throws IOException {
        String entry = """
                {"question_id": 7, "db_id": "zoo", "question": "Cats?", "evidence": "",
                 "SQL": "SELECT name FROM pets WHERE id = 2", "difficulty": "simple"}""";
        model.stubReply("Cats?", createSqlReply("SELECT name, weight FROM pets WHERE kind = 'cat'"));

        assertThat(runEvalCommand(
                                "--suite",
                                writeFile("mini_dev_postgresql.json", "[\n%s,\n%s\n]".formatted(entry, entry)))
                        .report())
                .contains("simple 100.0% (2 of 2)", "EX 0.0%, Soft F1 66.7%, over 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --fail-below=0.8     | takes a percentage
            --sample=0           | at least 1
            --resume             | line 1
            --database=sales     | no database "sales". Choose one with --database: default
            --file=co2.csv       | only with --suite co2
            --replay=absent      | absent cannot be read
            """)
    void rejectsInvalidOptionWithOneLineError(String option, String message) throws IOException {
        Path out = option.equals("--resume") ? writeFile("notes.txt", "Not results") : directory.resolve("out.jsonl");

        EvalCommandResult result =
                runEvalCommand("--suite", writeFile("questions.jsonl", COUNT_QUESTION), "--out", out, option);

        assertThat(result.errors()).contains(message).hasLineCount(1);
        assertThat(result.exitCode()).isEqualTo(2);
    }

    private Path writeFile(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).resolveSibling(""));
        return Files.writeString(directory.resolve(name), text);
    }

    private EvalCommandResult runEvalCommand(Object... options) {
        List<String> arguments =
                new ArrayList<>(Stream.of(options).map(String::valueOf).toList());
        arguments.addFirst("eval");
        if (!arguments.contains("--out")) {
            arguments.add("--out=" + directory.resolve("run-" + ++runCount));
        }
        var out = new StringWriter();
        var errors = new StringWriter();
        Clock clock =
                Clock.fixed(Instant.parse("2027-01-02T12:00:00Z").plus(Duration.ofDays(runCount)), ZoneOffset.UTC);
        int exitCode = EvaluationMain.createCommandLine(new EvalCommand(environment, clock))
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(errors, true))
                .execute(arguments.toArray(String[]::new));
        return new EvalCommandResult(exitCode, out.toString().replaceAll(" +", " "), errors.toString());
    }
}
