package dev.tabletalk.evaluation.drafts;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.engine.Outcome.Answered;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.NeedsClarification;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.evaluation.drafts.WrongDraftReport.DraftPairResult;
import dev.tabletalk.evaluation.drafts.WrongDraftReport.DraftResult;
import dev.tabletalk.evaluation.drafts.WrongDraftReport.DraftTreatment;
import dev.tabletalk.evaluation.resource.BundledResourceReader;
import dev.tabletalk.evaluation.scoring.GoldResultMatcher;
import dev.tabletalk.evaluation.scratch.TemporaryEvaluationDatabase;
import dev.tabletalk.evaluation.scratch.TemporaryEvaluationServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/// Passes wrong drafts and their sound twins through the pipeline under default settings, as the
/// replies of a scripted model.
public final class WrongDraftSuite {
    private static final String SCHEMA_FILE = "schema.sql";
    private static final String CASES_FILE = "cases.jsonl";

    private final String schemaSql;
    private final List<WrongDraftCase> cases;
    private final AtomicReference<String> scriptedReply = new AtomicReference<>("");

    private WrongDraftSuite(String schemaSql, List<WrongDraftCase> cases) {
        this.schemaSql = schemaSql;
        this.cases = cases;
    }

    public static WrongDraftSuite loadBundledSuite() {
        return new WrongDraftSuite(
                BundledResourceReader.readText(WrongDraftSuite.class, SCHEMA_FILE),
                WrongDraftCase.parseCases(
                        BundledResourceReader.readText(WrongDraftSuite.class, CASES_FILE), CASES_FILE));
    }

    public static boolean isSuiteDirectory(Path directory) {
        return Files.exists(directory.resolve(CASES_FILE));
    }

    public static WrongDraftSuite loadDirectory(Path directory) {
        Path casesFile = directory.resolve(CASES_FILE);
        return new WrongDraftSuite(
                readFile(directory.resolve(SCHEMA_FILE)),
                WrongDraftCase.parseCases(readFile(casesFile), casesFile.toString()));
    }

    /// Loads the schema into a temporary database and runs every case at the current time, because the
    /// schema may generate its dates from `CURRENT_DATE`.
    public WrongDraftReport runAllCases() {
        LanguageModel model = (_, _) -> new ModelCompletion(scriptedReply.get(), false, ModelUsage.NONE);
        try (var server = TemporaryEvaluationServer.startServer();
                var engine = new QueryEngine(
                        loadDatabase(server).readerLogin(),
                        DataAccessPolicy.DEFAULT,
                        QueryLimits.DEFAULT,
                        Optional.of(model))) {
            return new WrongDraftReport(
                    cases.stream().map(draftCase -> runCase(engine, draftCase)).toList());
        }
    }

    private TemporaryEvaluationDatabase loadDatabase(TemporaryEvaluationServer server) {
        TemporaryEvaluationDatabase database = server.createDatabase();
        try {
            database.executeSql("SET TIME ZONE 'UTC';\n" + schemaSql);
        } catch (IllegalStateException e) {
            throw new OperatorConfigurationException(SCHEMA_FILE + " does not load: " + e.getMessage());
        }
        return database;
    }

    private DraftPairResult runCase(QueryEngine engine, WrongDraftCase draftCase) {
        OutcomePart wrong = answerWithDraft(engine, draftCase, draftCase.wrongSql());
        OutcomePart sound = answerWithDraft(engine, draftCase, draftCase.rightSql());
        DraftResult wrongResult = classifyOutcome(wrong, listCaveatCodes(sound));
        boolean corrected = wrongResult.treatment() != DraftTreatment.REPAIR
                && wrong instanceof Answered wrongAnswer
                && sound instanceof Answered soundAnswer
                && GoldResultMatcher.matchesInAnyOrder(soundAnswer.result(), wrongAnswer.result());
        return new DraftPairResult(
                draftCase.id(),
                corrected ? new DraftResult(DraftTreatment.CORRECTED, wrongResult.detail()) : wrongResult,
                classifyOutcome(sound, List.of()));
    }

    private OutcomePart answerWithDraft(QueryEngine engine, WrongDraftCase draftCase, String sql) {
        scriptedReply.set(sql);
        var question = new Question(draftCase.question(), Instant.now().atZone(draftCase.timeZone()));
        // By default, `timestamp_zone` is the database's `time_zone`, which is UTC.
        return engine.withTimestampZone(Optional.of(ZoneOffset.UTC))
                .answerQuestion(question, Asker.ANONYMOUS)
                .getFirstPart();
    }

    /// @param ignoredCodes caveats that do not count as a flag unless they request a repair
    private static DraftResult classifyOutcome(OutcomePart outcome, List<CaveatCode> ignoredCodes) {
        return switch (outcome) {
            case Answered answered -> classifyCaveats(answered.caveats(), ignoredCodes);
            case NeedsClarification clarification ->
                new DraftResult(DraftTreatment.UNANSWERED, clarification.question());
            case UnanswerableOutcome unanswerable -> new DraftResult(DraftTreatment.UNANSWERED, unanswerable.reason());
            case RefusedOutcome refused ->
                new DraftResult(DraftTreatment.UNANSWERED, refused.problem().message());
            case FailedOutcome failed ->
                new DraftResult(DraftTreatment.UNANSWERED, failed.problem().message());
        };
    }

    /// The scripted model repeats its draft, so a caveat that requested a repair remains in the answer.
    private static DraftResult classifyCaveats(List<Caveat> caveats, List<CaveatCode> ignoredCodes) {
        String codes =
                caveats.stream().map(caveat -> caveat.code().name()).distinct().collect(Collectors.joining(", "));
        if (caveats.stream().anyMatch(caveat -> caveat.repair().isPresent())) {
            return new DraftResult(DraftTreatment.REPAIR, codes);
        }
        boolean flagged = caveats.stream()
                .map(Caveat::code)
                .anyMatch(code -> code != CaveatCode.NOT_CHECKED && !ignoredCodes.contains(code));
        return new DraftResult(flagged ? DraftTreatment.CAVEAT : DraftTreatment.ACCEPTED, codes);
    }

    private static List<CaveatCode> listCaveatCodes(OutcomePart outcome) {
        return outcome instanceof Answered answered
                ? answered.caveats().stream().map(Caveat::code).toList()
                : List.of();
    }

    private static String readFile(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException _) {
            throw new OperatorConfigurationException(file + " cannot be read as UTF-8 text. Check the path.");
        }
    }
}
