package dev.tabletalk.core.planning;

import dev.tabletalk.core.planning.HiddenNameMatcher.HiddenSchemaObjectName;
import dev.tabletalk.core.query.facts.TableNotes;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.util.List;
import java.util.Map;

/// The database context included in the prompt for one question.
///
/// @param wholeSchema whether `tables` contains every visible table, and is therefore the same for every question
/// @param hiddenNames the hidden tables and columns that the question mentions
/// @param storedValues the stored values that the question mentions; empty unless sampling is `full`
public record PromptContext(
        List<Table> tables,
        Map<TableName, TableNotes> tableNotes,
        boolean wholeSchema,
        List<String> instructions,
        MetricSelection metrics,
        List<TermDefinition> definitions,
        List<VerifiedQuestion> examples,
        List<HiddenSchemaObjectName> hiddenNames,
        List<String> storedValues) {}
