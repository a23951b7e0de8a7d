package dev.tabletalk.bot.service.knowledge.file;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/// Builds a YAML mapping node with its keys in insertion order.
final class YamlMappingBuilder {
    /// Matches characters that survive a round trip only in a double-quoted scalar.
    private static final Pattern NEEDS_ESCAPES = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{FEFF}&&[^\\n]]");

    private final List<NodeTuple> entries = new ArrayList<>();

    YamlMappingBuilder putNode(String key, Node value) {
        entries.add(new NodeTuple(createScalarNode(key), value));
        return this;
    }

    YamlMappingBuilder putString(String key, String value) {
        return putNode(key, createScalarNode(value));
    }

    YamlMappingBuilder putStringUnlessDefault(String defaultValue, String key, String value) {
        return value.equals(defaultValue) ? this : putString(key, value);
    }

    YamlMappingBuilder putOptionalString(String key, Optional<String> value) {
        return value.map(text -> putString(key, text)).orElse(this);
    }

    YamlMappingBuilder putBooleanUnlessDefault(boolean defaultValue, String key, boolean value) {
        return value == defaultValue
                ? this
                : putNode(key, new ScalarNode(Tag.BOOL, String.valueOf(value), null, null, ScalarStyle.PLAIN));
    }

    /// Adds `values` on one line, unless the list is empty.
    YamlMappingBuilder putStringList(String key, List<String> values) {
        return values.isEmpty() ? this : putNode(key, createStringListNode(values));
    }

    /// Adds one line or block for each of `items`, unless the list is empty.
    <T> YamlMappingBuilder putList(String key, List<T> items, Function<T, Node> nodeFactory) {
        return items.isEmpty() ? this : putNode(key, createSequenceNode(items, nodeFactory, FlowStyle.BLOCK));
    }

    MappingNode buildYamlNode(FlowStyle style) {
        return new MappingNode(Tag.MAP, entries, style);
    }

    static Node createStringListNode(List<String> values) {
        return createSequenceNode(values, YamlMappingBuilder::createScalarNode, FlowStyle.FLOW);
    }

    private static <T> Node createSequenceNode(List<T> items, Function<T, Node> nodeFactory, FlowStyle style) {
        return new SequenceNode(Tag.SEQ, items.stream().map(nodeFactory).toList(), style);
    }

    /// Creates a scalar node for `value`. The style is only a hint: SnakeYAML quotes any value that the
    /// style cannot represent.
    static Node createScalarNode(String value) {
        ScalarStyle style = NEEDS_ESCAPES.matcher(value).find() || value.startsWith(" ") || value.startsWith("\n")
                ? ScalarStyle.DOUBLE_QUOTED
                : value.contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.PLAIN;
        return new ScalarNode(Tag.STR, value, null, null, style);
    }
}
