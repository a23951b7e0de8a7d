package dev.tabletalk.bot.service.knowledge.file;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.text.TextTruncator;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.StreamReader;

/// A YAML mapping that keeps the line number of each entry. Scalars are read as their source text, without type
/// resolution, so `no` is a language code and `007` is a string.
final class YamlMapping {
    /// The maximum characters per line. SnakeYAML's parse time is quadratic in the line length.
    private static final int MAX_LINE_LENGTH = 200_000;

    private static final Pattern MISPLACED_NO_BREAK_SPACE = Pattern.compile("[ -]*+(?:\\w++:)?\\x{A0}");

    private final int[] sourceCodePoints;
    private final Node node;
    private final Map<String, NodeTuple> entries = new LinkedHashMap<>();

    private YamlMapping(int[] sourceCodePoints, Node node) {
        this.sourceCodePoints = sourceCodePoints;
        this.node = node;
        if (!(node instanceof MappingNode mapping)) {
            throw createErrorWithLineNumber(node, "expected a mapping, with entries written as \"key: value\".");
        }
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw createErrorWithLineNumber(entry.getKeyNode(), "expected a scalar key, got a list or a mapping.");
            }
            if (entries.putIfAbsent(key.getValue(), entry) != null) {
                throw createErrorWithLineNumber(
                        key,
                        "\"%s\" appears twice. Is the \"- \" that starts a new entry missing?"
                                .formatted(truncateTextForErrorMessage(key.getValue())));
            }
        }
    }

    static YamlMapping parse(String text) {
        validateLines(text);
        var options = new LoaderOptions();
        options.setCodePointLimit(KnowledgeFileCodec.MAX_BYTES);
        try {
            Node root = new Yaml(options).compose(new StringReader(text));
            if (root == null) {
                throw new OperatorConfigurationException(
                        "The file is empty. It needs a section such as \"metrics\" or \"definitions\".");
            }
            return new YamlMapping(text.codePoints().toArray(), root);
        } catch (MarkedYAMLException e) {
            throw createSyntaxError(e, text);
        } catch (YAMLException _) {
            throw new OperatorConfigurationException(
                    "The file exceeds the YAML parser's limit on nesting depth or alias count.");
        }
    }

    YamlMapping rejectUnknownKeys(String... allowedKeys) {
        entries.forEach((key, entry) -> {
            if (!List.of(allowedKeys).contains(key)) {
                throw createErrorWithLineNumber(
                        entry.getKeyNode(),
                        "unknown key \"%s\". The keys here are %s."
                                .formatted(truncateTextForErrorMessage(key), String.join(", ", allowedKeys)));
            }
        });
        return this;
    }

    boolean hasKey(String key) {
        return entries.containsKey(key);
    }

    boolean getBoolean(String key, boolean defaultValue) {
        return getOptionalString(key, MAX_LINE_LENGTH)
                .map(text -> switch (text.toLowerCase(Locale.ROOT)) {
                    case "true" -> true;
                    case "false" -> false;
                    default -> throw createErrorWithLineNumber(key, "\"%s\" must be true or false.".formatted(key));
                })
                .orElse(defaultValue);
    }

    String getRequiredString(String key, int maxLength) {
        return getOptionalString(key, maxLength)
                .filter(text -> !text.isBlank())
                .orElseThrow(() -> createErrorWithLineNumber(key, "this entry has no \"%s\".".formatted(key)));
    }

    Optional<String> getOptionalString(String key, int maxLength) {
        return findValueNode(key).map(value -> readScalarText(value, key, maxLength));
    }

    List<String> getStringList(String key, int maxItems, int maxLength) {
        return getSequenceItems(key, maxItems).stream()
                .map(item -> readScalarText(item, key, maxLength))
                .toList();
    }

    /// Reads a list of lists. A scalar item is read as a list of one string.
    List<List<String>> getNestedStringLists(String key, int maxItems, int maxLength) {
        return getSequenceItems(key, maxItems).stream()
                .map(item -> item instanceof SequenceNode list ? list.getValue() : List.of(item))
                .map(items -> items.stream()
                        .map(item -> readScalarText(item, key, maxLength))
                        .toList())
                .toList();
    }

    List<YamlMapping> getMappingList(String key, int maxItems) {
        return getSequenceItems(key, maxItems).stream()
                .map(item -> new YamlMapping(sourceCodePoints, item))
                .toList();
    }

    /// Returns the one-based line number of `key`, or that of the mapping if `key` is absent.
    int getLineNumber(String key) {
        NodeTuple entry = entries.get(key);
        return getLineNumber((entry == null ? node : entry.getKeyNode()).getStartMark());
    }

    OperatorConfigurationException createErrorWithLineNumber(String key, String reason) {
        return createErrorWithLineNumber(getLineNumber(key), reason);
    }

    private Optional<Node> findValueNode(String key) {
        return Optional.ofNullable(entries.get(key))
                .map(NodeTuple::getValueNode)
                .filter(value -> !value.getTag().equals(Tag.NULL));
    }

    private List<Node> getSequenceItems(String key, int maxItems) {
        Optional<Node> value = findValueNode(key);
        if (value.isEmpty()) {
            return List.of();
        }
        if (!(value.get() instanceof SequenceNode list)) {
            throw createErrorWithLineNumber(
                    key, "\"%s\" must be a list, with \"- \" before each entry.".formatted(key));
        }
        if (list.getValue().size() > maxItems) {
            throw createErrorWithLineNumber(
                    list.getValue().get(maxItems),
                    String.format(Locale.ROOT, "\"%s\" has more than %,d entries.", key, maxItems));
        }
        return list.getValue();
    }

    private String readScalarText(Node value, String key, int maxLength) {
        if (!(value instanceof ScalarNode scalar)) {
            throw createErrorWithLineNumber(
                    value, "\"%s\" must be text. If it is meant to be, put it in quotes.".formatted(key));
        }
        // YAML parses the first word of "!important" or "&more" as a tag or an anchor, and would silently drop it.
        if (value.getAnchor() != null || !value.getTag().startsWith(Tag.PREFIX)) {
            throw createErrorWithLineNumber(
                    value, "\"%s\" starts with ! or &, so it must be put in quotes.".formatted(key));
        }
        if (scalar.isPlain() && isTruncatedByComment(scalar)) {
            throw createErrorWithLineNumber(
                    getLineNumber(scalar.getEndMark()),
                    "YAML takes the # in \"%s\" for a comment. Put the text in quotes, or a space after the #."
                            .formatted(key));
        }
        if (scalar.getValue().length() > maxLength) {
            throw createErrorWithLineNumber(
                    value, String.format(Locale.ROOT, "\"%s\" is longer than %,d characters.", key, maxLength));
        }
        return scalar.getValue();
    }

    /// Returns whether `scalar` ends at a `#` that is not followed by whitespace. In `Tagged #vip` and
    /// `meta #>> '{a}'` the `#` is meant as part of the value, unlike in `# a comment`.
    private boolean isTruncatedByComment(ScalarNode scalar) {
        int index = scalar.getEndMark().getIndex();
        while (index < sourceCodePoints.length && sourceCodePoints[index] == ' ') {
            index++;
        }
        return index + 1 < sourceCodePoints.length
                && sourceCodePoints[index] == '#'
                && !Character.isWhitespace(sourceCodePoints[index + 1]);
    }

    private static void validateLines(String text) {
        int lineNumber = 0;
        for (String line : (Iterable<String>) text.lines()::iterator) {
            lineNumber++;
            if (line.length() > MAX_LINE_LENGTH) {
                throw createErrorWithLineNumber(
                        lineNumber,
                        String.format(Locale.ROOT, "the line is longer than %,d characters.", MAX_LINE_LENGTH));
            }
            if (line.startsWith("```")) {
                throw createErrorWithLineNumber(
                        lineNumber, "a code fence is not part of the file. Take out the lines with ```.");
            }
            OptionalInt controlCharacter = line.codePoints()
                    .filter(character -> !StreamReader.isPrintable(character))
                    .findFirst();
            if (controlCharacter.isPresent()) {
                throw createErrorWithLineNumber(
                        lineNumber,
                        "the control character U+%04X is not allowed.".formatted(controlCharacter.getAsInt()));
            }
        }
    }

    private static OperatorConfigurationException createSyntaxError(MarkedYAMLException e, String text) {
        List<String> lines = text.lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            if (MISPLACED_NO_BREAK_SPACE.matcher(lines.get(index)).lookingAt()) {
                return createErrorWithLineNumber(
                        index + 1,
                        "there is a no-break space, as in text copied from a web page, where YAML needs a plain one.");
            }
        }
        String problem = String.valueOf(e.getProblem());
        // SnakeYAML detects an unclosed quote or a missing colon on a later line, so the context mark has the line to
        // report.
        boolean useContextMark =
                e.getContextMark() != null && String.valueOf(e.getContext()).matches(".*(?:quoted scalar|simple key)");
        int lineNumber = getLineNumber(useContextMark ? e.getContextMark() : e.getProblemMark());
        return problem.contains("TAB")
                ? createErrorWithLineNumber(lineNumber, "YAML is indented with spaces, not tabs.")
                : createErrorWithLineNumber(
                        lineNumber,
                        "this is not valid YAML (%s). Check the indentation, and put text that holds \": \" in quotes."
                                .formatted(truncateTextForErrorMessage(problem)));
    }

    private static String truncateTextForErrorMessage(String text) {
        String line = text.replaceAll("\\s+", " ");
        return TextTruncator.truncateText(line, 80);
    }

    private static int getLineNumber(Mark mark) {
        return mark.getLine() + 1;
    }

    private static OperatorConfigurationException createErrorWithLineNumber(Node invalidNode, String reason) {
        return createErrorWithLineNumber(getLineNumber(invalidNode.getStartMark()), reason);
    }

    private static OperatorConfigurationException createErrorWithLineNumber(int lineNumber, String reason) {
        return new OperatorConfigurationException("Line " + lineNumber + ": " + reason);
    }
}
