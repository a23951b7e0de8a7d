package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.knowledge.SemanticEntryForm.InvalidFormValuesException;
import dev.tabletalk.bot.chat.knowledge.SemanticEntryForm.SemanticFormValues;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.MetricCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.semantic.model.TableDefinition.ColumnDefinition;
import java.util.List;
import java.util.Optional;

/// The [SemanticEntryForm] of each kind of entry that can be edited in chat.
final class SemanticEntryForms {
    private static final String TABLE_HINT = "For example orders, or sales.orders.";
    private static final String SYNONYMS_HINT = "Other names for it, separated by commas.";
    private static final String CHANNELS_HINT =
            "Leave empty to use this meaning wherever a channel has none of its own.";

    private SemanticEntryForms() {}

    /// Returns empty for the kinds that only a knowledge file can declare.
    static Optional<SemanticEntryForm> findForm(SemanticEntryKind kind) {
        return switch (kind) {
            case METRIC -> Optional.of(createMetricForm());
            case DIMENSION -> Optional.of(createDimensionForm());
            case TABLE_FILTER -> Optional.of(createTableFilterForm());
            case DESCRIPTION -> Optional.of(createDescriptionForm());
            case INSTRUCTION -> Optional.of(createInstructionForm());
            case SCOPED_DEFINITION -> Optional.of(createScopedDefinitionForm());
            case JOIN, UNIQUE_KEY, TABLE_PREFERENCE -> Optional.empty();
        };
    }

    private static SemanticEntryForm createMetricForm() {
        var metric = new SemanticFieldFactory<MetricDefinition>(
                entry -> entry.getSemanticModel().metrics());
        var aggregate =
                metric.selectParts(definition -> definition.calculation() instanceof AggregateCalculation calculation
                        ? List.of(calculation)
                        : List.<AggregateCalculation>of());
        return new SemanticEntryForm(
                "A metric gives a number one meaning. It is an aggregate over a table, or a formula over other metrics.",
                List.of(
                        metric.createLine(
                                "name", "Name", "As people say it, such as revenue.", true, MetricDefinition::name),
                        aggregate.createLine("table", "Table", TABLE_HINT, false, AggregateCalculation::table),
                        aggregate.createText(
                                "expression",
                                "Expression",
                                "A SQL aggregate, such as sum(total).",
                                false,
                                AggregateCalculation::expression),
                        aggregate.createText(
                                "filter",
                                "Filter",
                                "A SQL condition, such as status <> 'cancelled'.",
                                false,
                                calculation -> calculation.filter().orElse("")),
                        aggregate.createLine(
                                "time",
                                "Date column",
                                "The column that assigns a row to a period.",
                                false,
                                calculation -> calculation.timeExpression().orElse("")),
                        aggregate.createChoice(
                                "over_time",
                                "Over time",
                                List.of(
                                        new SelectOption(TimeAggregation.ALL.name(), "All rows of a period"),
                                        new SelectOption(
                                                TimeAggregation.LAST.name(), "The last date, as for a balance"),
                                        new SelectOption(TimeAggregation.FIRST.name(), "The first date")),
                                calculation -> calculation.overTime().name()),
                        metric.createLine(
                                "formula",
                                "Formula",
                                "Instead of the fields above, such as refunds / revenue.",
                                false,
                                definition -> definition.calculation() instanceof FormulaCalculation formula
                                        ? formula.formula()
                                        : ""),
                        metric.createLine("unit", "Unit", "For example USD or %.", false, MetricDefinition::unit),
                        metric.createLine(
                                "synonyms",
                                "Synonyms",
                                SYNONYMS_HINT,
                                false,
                                definition -> String.join(", ", definition.synonyms())),
                        metric.createText("description", "Description", "", false, MetricDefinition::description),
                        metric.createChannels(CHANNELS_HINT, false, MetricDefinition::channels)),
                "expression",
                values -> createKnowledge(new SemanticModel(
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(new MetricDefinition(
                                values.getText("name"),
                                parseCalculation(values),
                                values.getText("unit"),
                                values.splitText("synonyms"),
                                values.getText("description"),
                                values.getValues("channels"))),
                        List.of())));
    }

    private static MetricCalculation parseCalculation(SemanticFormValues values) {
        var aggregate = new AggregateCalculation(
                values.getText("table"),
                values.getText("expression"),
                values.findText("filter"),
                values.findText("time"),
                values.findText("over_time").map(TimeAggregation::valueOf).orElse(TimeAggregation.ALL));
        Optional<String> formula = values.findText("formula");
        if (formula.isPresent()
                && !aggregate.equals(
                        new AggregateCalculation("", "", Optional.empty(), Optional.empty(), TimeAggregation.ALL))) {
            throw new InvalidFormValuesException(
                    "A formula takes its table, filter and dates from the metrics that it names. Clear either it or those fields.");
        }
        return formula.<MetricCalculation>map(text -> new FormulaCalculation(text, List.of()))
                .orElse(aggregate);
    }

    private static SemanticEntryForm createDimensionForm() {
        var dimension = new SemanticFieldFactory<DimensionDefinition>(
                entry -> entry.getSemanticModel().dimensions());
        return new SemanticEntryForm(
                "A dimension is something by which metrics are broken down and filtered, such as region.",
                List.of(
                        dimension.createLine("name", "Name", "As people say it.", true, DimensionDefinition::name),
                        dimension.createLine("table", "Table", TABLE_HINT, true, DimensionDefinition::table),
                        dimension.createText(
                                "expression",
                                "Column",
                                "A column of the table, or a SQL expression.",
                                true,
                                DimensionDefinition::expression),
                        dimension.createLine(
                                "synonyms",
                                "Synonyms",
                                SYNONYMS_HINT,
                                false,
                                definition -> String.join(", ", definition.synonyms())),
                        dimension.createText("description", "Description", "", false, DimensionDefinition::description),
                        dimension.createChannels(CHANNELS_HINT, false, DimensionDefinition::channels)),
                "expression",
                values -> createKnowledge(new SemanticModel(
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(new DimensionDefinition(
                                values.getText("name"),
                                values.getText("table"),
                                values.getText("expression"),
                                values.splitText("synonyms"),
                                values.getText("description"),
                                values.getValues("channels"))))));
    }

    private static SemanticEntryForm createTableFilterForm() {
        var table = new SemanticFieldFactory<TableDefinition>(
                entry -> entry.getSemanticModel().tables());
        return new SemanticEntryForm(
                "A table filter leaves rows out of every answer, such as test accounts.",
                List.of(
                        table.createLine("table", "Table", TABLE_HINT, true, TableDefinition::name),
                        table.createText(
                                "filter",
                                "Rows to keep",
                                "A SQL condition, such as NOT is_test.",
                                true,
                                definition -> definition.filter().orElseThrow()),
                        table.createChoice(
                                "cascade",
                                "Rows that refer to an excluded row",
                                List.of(
                                        new SelectOption("true", "Leave them out too"),
                                        new SelectOption("false", "Keep them")),
                                definition -> String.valueOf(definition.cascade()))),
                "filter",
                values -> createKnowledge(new TableDefinition(
                        values.getText("table"),
                        "",
                        Optional.of(values.getText("filter")),
                        !values.getText("cascade").equals("false"),
                        TablePreference.NORMAL,
                        List.of(),
                        List.of())));
    }

    private static SemanticEntryForm createDescriptionForm() {
        var table = new SemanticFieldFactory<TableDefinition>(
                entry -> entry.getSemanticModel().tables());
        var column = table.selectParts(TableDefinition::columns);
        return new SemanticEntryForm(
                "A description tells the model what a table or column holds. It is sent to the model provider.",
                List.of(
                        table.createLine("table", "Table", TABLE_HINT, true, TableDefinition::name),
                        column.createLine(
                                "column",
                                "Column",
                                "Leave empty to describe the table.",
                                false,
                                ColumnDefinition::name),
                        table.createText(
                                "description",
                                "Description",
                                "",
                                false,
                                definition -> definition.columns().isEmpty()
                                        ? definition.description()
                                        : definition.columns().getFirst().description()),
                        column.createLine(
                                "unit", "Unit", "Of a column, such as USD cents.", false, ColumnDefinition::unit)),
                "description",
                values -> {
                    Optional<ColumnDefinition> describedColumn = values.findText("column")
                            .map(name ->
                                    new ColumnDefinition(name, values.getText("description"), values.getText("unit")));
                    if (describedColumn.isEmpty() && values.findText("unit").isPresent()) {
                        throw new InvalidFormValuesException("Only a column has a unit. Name one, or clear the unit.");
                    }
                    return createKnowledge(new TableDefinition(
                            values.getText("table"),
                            describedColumn.isPresent() ? "" : values.getText("description"),
                            Optional.empty(),
                            true,
                            TablePreference.NORMAL,
                            List.of(),
                            describedColumn.stream().toList()));
                });
    }

    private static SemanticEntryForm createInstructionForm() {
        var instruction = new SemanticFieldFactory<String>(
                entry -> entry.getSemanticModel().instructions());
        return new SemanticEntryForm(
                "An instruction is sent to the model with every question.",
                List.of(instruction.createText(
                        "text", "Instruction", "For example: Amounts are in US dollars.", true, text -> text)),
                "text",
                values -> createKnowledge(new SemanticModel(
                        values.findText("text").stream().toList(), List.of(), List.of(), List.of(), List.of())));
    }

    private static SemanticEntryForm createScopedDefinitionForm() {
        var definition = new SemanticFieldFactory<TermDefinition>(KnowledgeBase::getDefinitions);
        return new SemanticEntryForm(
                "A scoped definition gives a term its own meaning in some channels.",
                List.of(
                        definition.createLine("term", "Term", "", true, TermDefinition::term),
                        definition.createText("meaning", "Meaning", "", true, TermDefinition::meaning),
                        definition.createChannels("", true, TermDefinition::channels)),
                "channels",
                values -> new KnowledgeBase(
                        List.of(new TermDefinition(
                                values.getText("term"), values.getText("meaning"), values.getValues("channels"))),
                        List.of()));
    }

    private static KnowledgeBase createKnowledge(TableDefinition table) {
        return createKnowledge(new SemanticModel(List.of(), List.of(table), List.of(), List.of(), List.of()));
    }

    private static KnowledgeBase createKnowledge(SemanticModel model) {
        return KnowledgeBase.NONE.withSemanticModel(model);
    }
}
