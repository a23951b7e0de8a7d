package dev.tabletalk.core.semantic.dbt;

import dev.tabletalk.core.semantic.model.SemanticModel;
import java.util.List;

/// The semantic model of a dbt project, not yet checked against a database, and what it leaves out.
public record DbtImportResult(SemanticModel model, List<SkippedDbtEntry> skippedEntries) {}
