package dev.tabletalk.bot.service.knowledge.file;

import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.io.StringWriter;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Node;

/// Serializes a [KnowledgeBase] as readable YAML, omitting keys that have their default value.
final class KnowledgeFileSerializer {
    private KnowledgeFileSerializer() {}

    static String serializeKnowledge(KnowledgeBase knowledgeBase) {
        var options = new DumperOptions();
        options.setSplitLines(false);
        options.setIndicatorIndent(2);
        options.setIndentWithIndicator(true);
        Node root = SemanticModelSerializer.createModelBuilder(knowledgeBase.getSemanticModel())
                .putList("definitions", knowledgeBase.getDefinitions(), KnowledgeFileSerializer::createDefinitionNode)
                .putList(
                        "verified",
                        knowledgeBase.getVerifiedQuestions(),
                        KnowledgeFileSerializer::createVerifiedQuestionNode)
                .buildYamlNode(FlowStyle.BLOCK);
        var writer = new StringWriter();
        new Yaml(options).serialize(root, writer);
        return writer.toString();
    }

    private static Node createDefinitionNode(TermDefinition definition) {
        return new YamlMappingBuilder()
                .putString("term", definition.term())
                .putString("meaning", definition.meaning())
                .putStringList("channels", definition.channels())
                .buildYamlNode(FlowStyle.BLOCK);
    }

    private static Node createVerifiedQuestionNode(VerifiedQuestion verifiedQuestion) {
        ResultLabels labels = verifiedQuestion.labels();
        return new YamlMappingBuilder()
                .putString("question", verifiedQuestion.question())
                .putStringUnlessDefault("", "title", labels.title())
                .putStringUnlessDefault(ResultLabels.NONE.language(), "language", labels.language())
                .putString("sql", verifiedQuestion.sql())
                .putStringUnlessDefault(verifiedQuestion.sql(), "example_sql", verifiedQuestion.draftedSql())
                .putList("columns", labels.columns(), KnowledgeFileSerializer::createColumnLabelNode)
                .putStringList("uses", verifiedQuestion.uses())
                .putStringUnlessDefault("", "verified_by", verifiedQuestion.verifiedBy())
                .buildYamlNode(FlowStyle.BLOCK);
    }

    private static Node createColumnLabelNode(ColumnLabel column) {
        return new YamlMappingBuilder()
                .putString("name", column.name())
                .putStringUnlessDefault("", "label", column.label())
                .putStringUnlessDefault("", "unit", column.unit())
                .buildYamlNode(FlowStyle.FLOW);
    }
}
