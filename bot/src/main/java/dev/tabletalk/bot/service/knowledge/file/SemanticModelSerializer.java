package dev.tabletalk.bot.service.knowledge.file;

import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaInput;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.semantic.model.TableDefinition.ColumnDefinition;
import dev.tabletalk.core.text.period.PeriodLength;
import java.util.List;
import java.util.Locale;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.nodes.Node;

/// Converts a [SemanticModel] to the sections of a knowledge file. The inverse of [SemanticModelParser].
final class SemanticModelSerializer {
    private SemanticModelSerializer() {}

    static YamlMappingBuilder createModelBuilder(SemanticModel model) {
        return new YamlMappingBuilder()
                .putList("instructions", model.instructions(), YamlMappingBuilder::createScalarNode)
                .putList("tables", model.tables(), SemanticModelSerializer::createTableNode)
                .putList("joins", model.joins(), SemanticModelSerializer::createJoinNode)
                .putList("metrics", model.metrics(), SemanticModelSerializer::createMetricNode)
                .putList("dimensions", model.dimensions(), SemanticModelSerializer::createDimensionNode);
    }

    static Node createTableNode(TableDefinition table) {
        var builder = new YamlMappingBuilder()
                .putString("name", table.name())
                .putStringUnlessDefault("", "description", table.description())
                .putOptionalString("filter", table.filter())
                .putBooleanUnlessDefault(true, "cascade", table.cascade());
        if (table.preference() != TablePreference.NORMAL) {
            builder.putBooleanUnlessDefault(false, formatConstant(table.preference()), true);
        }
        return builder.putList("unique_keys", table.uniqueKeys(), YamlMappingBuilder::createStringListNode)
                .putList("columns", table.columns(), SemanticModelSerializer::createColumnNode)
                .buildYamlNode(FlowStyle.BLOCK);
    }

    private static Node createColumnNode(ColumnDefinition column) {
        return new YamlMappingBuilder()
                .putString("name", column.name())
                .putStringUnlessDefault("", "description", column.description())
                .putStringUnlessDefault("", "unit", column.unit())
                .buildYamlNode(FlowStyle.FLOW);
    }

    private static Node createJoinNode(JoinDefinition join) {
        return new YamlMappingBuilder()
                .putString("from", join.from())
                .putString("to", join.to())
                .buildYamlNode(FlowStyle.FLOW);
    }

    static Node createMetricNode(MetricDefinition metric) {
        var builder = new YamlMappingBuilder().putString("name", metric.name());
        switch (metric.calculation()) {
            case AggregateCalculation aggregate ->
                builder.putString("table", aggregate.table())
                        .putString("expression", aggregate.expression())
                        .putOptionalString("filter", aggregate.filter())
                        .putOptionalString("time", aggregate.timeExpression())
                        .putStringUnlessDefault("all", "over_time", formatConstant(aggregate.overTime()))
                        .putBooleanUnlessDefault(
                                false,
                                "over_filtered_rows",
                                aggregate.snapshotKeys().filter(List::isEmpty).isPresent())
                        .putStringList("over_time_by", aggregate.snapshotKeys().orElse(List.of()));
            case FormulaCalculation formula ->
                builder.putString("formula", formula.formula())
                        .putList("inputs", formula.inputs(), SemanticModelSerializer::createInputNode)
                        .putBooleanUnlessDefault(false, "keep_nulls", formula.keepsNullInputs());
            case CumulativeCalculation cumulative ->
                builder.putString("cumulative", cumulative.metric())
                        .putOptionalString("window", cumulative.window().map(SemanticModelSerializer::formatLength))
                        .putOptionalString("reset", cumulative.resetUnit().map(SemanticModelSerializer::formatConstant))
                        .putStringUnlessDefault("period_end", "cutoff", formatConstant(cumulative.cutoff()));
        }
        return builder.putStringUnlessDefault("", "unit", metric.unit())
                .putStringList("synonyms", metric.synonyms())
                .putStringUnlessDefault("", "description", metric.description())
                .putStringList("channels", metric.channels())
                .buildYamlNode(FlowStyle.BLOCK);
    }

    private static Node createInputNode(FormulaInput input) {
        return new YamlMappingBuilder()
                .putString("name", input.alias())
                .putString("metric", input.metric())
                .putOptionalString("filter", input.filter())
                .putOptionalString("offset", input.offset().map(SemanticModelSerializer::formatLength))
                .buildYamlNode(FlowStyle.FLOW);
    }

    static Node createDimensionNode(DimensionDefinition dimension) {
        var builder = new YamlMappingBuilder().putString("name", dimension.name());
        if (dimension.expression().matches("[\\p{L}_][\\p{L}\\p{N}_]*")) {
            builder.putString("column", dimension.table() + "." + dimension.expression());
        } else {
            builder.putString("table", dimension.table()).putString("expression", dimension.expression());
        }
        return builder.putStringList("synonyms", dimension.synonyms())
                .putStringUnlessDefault("", "description", dimension.description())
                .putStringList("channels", dimension.channels())
                .buildYamlNode(FlowStyle.BLOCK);
    }

    private static String formatLength(PeriodLength length) {
        return length.count() + " " + formatConstant(length.unit()) + (length.count() == 1 ? "" : "s");
    }

    /// Returns `constant` as a knowledge file spells it, such as `fiscal_year`.
    static String formatConstant(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
