package dev.tabletalk.bot.service.knowledge.file;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.telemetry.LogSafeValue;
import dev.tabletalk.core.engine.DatabaseInspector;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import dev.tabletalk.core.semantic.SemanticEntryValidator.SemanticEntryProblem;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The operator's knowledge of one database, read again when the attributes of its files change. A version
/// with a new semantic model is served only after [#validateLatestVersion] has accepted it. Thread-safe.
final class ReloadingKnowledgeFile {
    private static final Logger LOG = LoggerFactory.getLogger(ReloadingKnowledgeFile.class);

    private final OperatorKnowledgeSource source;
    private final ReloadingDbtProject dbtProject;
    private List<Optional<FileFingerprint>> lastFingerprints;
    private boolean lastReadFailed;

    /// The last well-formed version.
    private KnowledgeFileVersion latestVersion;

    private KnowledgeFileVersion servedVersion;
    private boolean servedVersionValid;

    /// The problems of `latestVersion` by the identity of a schema profile.
    private final Cache<Schema, List<SemanticEntryProblem>> problemsByProfile =
            Caffeine.newBuilder().weakKeys().build();

    /// Reads `source`. Throws [OperatorConfigurationException] if a file is missing or malformed.
    ReloadingKnowledgeFile(OperatorKnowledgeSource source) {
        this.source = source;
        lastFingerprints = readFingerprints(source);
        dbtProject = new ReloadingDbtProject(source);
        latestVersion = source.readVersion(dbtProject.getModel());
        servedVersion = latestVersion;
        servedVersionValid = latestVersion.knowledge().getSemanticModel().equals(SemanticModel.NONE);
    }

    /// Returns the last valid version or, if there has been none, the one to use despite its problems.
    /// Costs one `stat` call per file if the files are well-formed and unchanged.
    synchronized KnowledgeFileVersion loadCurrentVersion() {
        reloadChangedFiles();
        return servedVersion;
    }

    /// Serves the latest version if it fits the database. Otherwise the last valid version stays in
    /// use. If there is none, only the invalid entries go unused, unless a table filter could be
    /// affected: then this throws [OutageException], as it does if the database is unavailable.
    ///
    /// @param databaseSupplier called only if the latest version has not been accepted yet
    synchronized void validateLatestVersion(Supplier<DatabaseInspector> databaseSupplier) {
        reloadChangedFiles();
        if (servedVersionValid && servedVersion.equals(latestVersion)) {
            return;
        }
        DatabaseInspector database = databaseSupplier.get();
        List<SemanticEntryProblem> problems =
                problemsByProfile.get(database.getSchema(), _ -> findAndLogProblems(database));
        if (problems.isEmpty()) {
            servedVersion = latestVersion;
            servedVersionValid = true;
        } else if (!servedVersionValid) {
            problems.stream().filter(this::affectsTableFilters).findFirst().ifPresent(problem -> {
                throw new OutageException(
                        ProblemCode.POLICY_MISMATCH,
                        "The table filters of the knowledge file cannot be applied. " + describeProblem(problem));
            });
            servedVersion = latestVersion;
        }
    }

    /// Ignores entries that need hidden data, because what one workspace hides must not block the file
    /// for all.
    private List<SemanticEntryProblem> findAndLogProblems(DatabaseInspector database) {
        List<SemanticEntryProblem> problems = latestVersion.findProblems(database).stream()
                .filter(problem -> !problem.hiddenData())
                .toList();
        if (!problems.isEmpty()) {
            LOG.warn(
                    "Knowledge file {} does not fit the database, so {}. {} Run `tabletalk doctor` for other problems.",
                    new LogSafeValue(source.toString()),
                    servedVersionValid ? "its last valid version stays in use" : "its invalid entries are not used",
                    new LogSafeValue(describeProblem(problems.getFirst())));
        }
        return problems;
    }

    /// A filter cascades along joins.
    private boolean affectsTableFilters(SemanticEntryProblem problem) {
        return problem.entry().kind() == SemanticEntryKind.TABLE_FILTER
                || (problem.entry().kind() == SemanticEntryKind.JOIN
                        && latestVersion.knowledge().getSemanticModel().tables().stream()
                                .anyMatch(table -> table.filter().isPresent() && table.cascade()));
    }

    private String describeProblem(SemanticEntryProblem problem) {
        return KnowledgeFileCodec.describeProblem(latestVersion.text(), problem);
    }

    private void reloadChangedFiles() {
        if (dbtProject.reloadChangedArtifacts()) {
            setLatestVersion(latestVersion.withBaseModel(dbtProject.getModel()));
        }
        List<Optional<FileFingerprint>> fingerprints = readFingerprints(source);
        boolean changed = !fingerprints.equals(lastFingerprints);
        // A failure can end with the same fingerprint, for example after an I/O error.
        if (!changed && !lastReadFailed) {
            return;
        }
        lastFingerprints = fingerprints;
        try {
            setLatestVersion(source.readVersion(dbtProject.getModel()));
            lastReadFailed = false;
        } catch (OperatorConfigurationException _) {
            lastReadFailed = true;
            if (changed) {
                // The parser's message can quote the file's content, which must stay out of the log.
                LOG.warn(
                        "Knowledge file {} is unreadable or invalid, so its last valid version stays in use. Run `tabletalk doctor` for the line and cause.",
                        new LogSafeValue(source.toString()));
            }
        }
    }

    private void setLatestVersion(KnowledgeFileVersion version) {
        latestVersion = version;
        problemsByProfile.invalidateAll();
        if (version.knowledge().getSemanticModel().equals(SemanticModel.NONE)) {
            servedVersion = version;
            servedVersionValid = true;
        }
    }

    private static List<Optional<FileFingerprint>> readFingerprints(OperatorKnowledgeSource source) {
        return FileFingerprint.readFingerprints(source.knowledgeFile().stream().toList());
    }
}
