package dev.tabletalk.core.planning;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.planning.ModelDraft.MalformedDraft;
import dev.tabletalk.core.planning.ModelDraft.MissingDataDraft;
import dev.tabletalk.core.planning.ModelDraft.SqlDraft;
import dev.tabletalk.core.presentation.ResultLabels;
import java.util.Optional;
import java.util.regex.Pattern;

/// Extracts the draft from a model reply: the requested JSON or plain SQL, optionally surrounded by code fences, prose
/// or reasoning.
public final class ModelReplyParser {
    private static final int MAX_REPLY_LENGTH = 200_000;
    private static final int MAX_OBJECTS_TRIED = 50;

    private static final ObjectMapper LENIENT_MAPPER = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    private static final String REASONING_TAGS = "(?:think|thinking|reasoning|thought)";

    /// Some chat templates emit the opening tag themselves, so the reply may contain only the closing tag.
    private static final Pattern REASONING = Pattern.compile("(?is)\\A.*?</%s>".formatted(REASONING_TAGS));

    private static final Pattern UNFINISHED_REASONING = Pattern.compile("(?i)\\s*<%s>".formatted(REASONING_TAGS));

    /// Backticks inside an SQL string literal do not close the code block.
    private static final Pattern CODE_FENCE = Pattern.compile(
            "(?is)```(?:(?:sql|postgresql|postgres|pgsql|psql)\\b|[a-z]*+[ \\t]*+\\R)?((?:'[^'\\n]*+'|[^`]|`(?!``))*+)(?:```|\\z)");

    private static final String READ_STATEMENT_REGEX =
            "\\(*\\s*(?:select(?!\\s+the\\s)|values\\s*\\(|with\\s+(?:recursive\\b|\\S+\\s*(?:\\([^)]*\\)\\s*)?as\\b))";
    private static final String WRITE_STATEMENT_REGEX =
            "(?:grant|revoke)\\s+(?:all|select|insert|update|delete)|insert\\s+into|update\\s+\\S+\\s+set|delete\\s+from|merge\\s+into|truncate|(?:drop|create|alter)\\s+(?:table|view|schema|database|function|role|index)";
    private static final Pattern STATEMENT_START =
            Pattern.compile("(?i)(?:%s|%s)(?!\\w)".formatted(READ_STATEMENT_REGEX, WRITE_STATEMENT_REGEX));

    /// Matches only upper-case keywords, because a sentence can begin with "Select".
    private static final Pattern STATEMENT_IN_PROSE =
            Pattern.compile("(?m)(?:^|:)[ \\t]*+(?=\\(?(?:SELECT|WITH|INSERT|UPDATE|DELETE|DROP)\\s)");

    /// Matches prose after unfenced SQL: a new paragraph that starts with a common English word rather than a
    /// keyword.
    private static final Pattern TRAILING_PROSE = Pattern.compile(
            "\\R```|(?:;[ \\t]*\\R|\\R[ \\t]*\\R)\\s*+(?=(?:This|That|The|These|It|Here|Note|Explanation|I|Let)\\b[ :'’])");

    private ModelReplyParser() {}

    public static ModelDraft parseReply(ModelCompletion completion) {
        if (completion.truncated()) {
            // A truncated query is often still valid and returns a wrong answer.
            return new MalformedDraft("The reply ran into the output limit and was cut short.");
        }
        if (completion.text().length() > MAX_REPLY_LENGTH) {
            return new MalformedDraft("The reply is far too long.");
        }
        String text = stripReasoning(completion.text());
        if (UNFINISHED_REASONING.matcher(text).lookingAt()) {
            return new MalformedDraft("The reply holds only reasoning.");
        }
        if (text.startsWith("MISSING")) {
            return new MissingDataDraft("", text);
        }
        // SQL may contain a JSON literal and JSON contains SQL, so a reply that is recognized as SQL is not searched
        // for JSON.
        Optional<ModelDraft> sql = (startsWithSqlStatement(text)
                        ? Optional.of(stripTrailingProse(text))
                        : extractFencedSql(text))
                .map(ModelReplyParser::createSqlOnlyDraft);
        Optional<ModelDraft> draft =
                text.startsWith("{") ? findJsonDraft(text).or(() -> sql) : sql.or(() -> findJsonDraft(text));
        return draft.or(() -> extractSqlFromProse(text).map(ModelReplyParser::createSqlOnlyDraft))
                .orElse(new MalformedDraft("The reply holds no query."));
    }

    static String stripReasoning(String reply) {
        String text = reply.strip();
        boolean startsWithAnswer = text.startsWith("{") || text.startsWith("```") || startsWithSqlStatement(text);
        return startsWithAnswer
                ? text
                : REASONING.matcher(text).replaceFirst("").strip();
    }

    private static ModelDraft createSqlOnlyDraft(String sql) {
        return new SqlDraft(sql, ResultLabels.NONE);
    }

    private static Optional<ModelDraft> findJsonDraft(String text) {
        int start = text.indexOf('{');
        for (int attemptCount = 0; start >= 0 && attemptCount < MAX_OBJECTS_TRIED; attemptCount++) {
            Optional<ModelDraft> draft = parseJsonAtOffset(text, start).flatMap(ModelJsonReplyParser::parseDraft);
            if (draft.isPresent()) {
                return draft;
            }
            start = text.indexOf('{', start + 1);
        }
        return Optional.empty();
    }

    private static Optional<JsonNode> parseJsonAtOffset(String text, int start) {
        try {
            return Optional.of(LENIENT_MAPPER.readTree(text.substring(start)));
        } catch (JsonProcessingException _) {
            return Optional.empty();
        }
    }

    /// Returns the last SQL code block in `text`, because a model that includes its reasoning puts the final
    /// answer last.
    static Optional<String> extractFencedSql(String text) {
        return CODE_FENCE
                .matcher(text)
                .results()
                .filter(block -> isSqlBlock(block.group(), block.group(1).strip()))
                .map(block -> block.group(1).strip())
                .reduce((_, later) -> later);
    }

    private static boolean isSqlBlock(String block, String content) {
        return !content.isEmpty() && (block.regionMatches(true, 0, "```sql", 0, 6) || startsWithSqlStatement(content));
    }

    private static boolean startsWithSqlStatement(String text) {
        return text.startsWith("--")
                || text.startsWith("/*")
                || STATEMENT_START.matcher(text).lookingAt();
    }

    private static Optional<String> extractSqlFromProse(String text) {
        return STATEMENT_IN_PROSE
                .matcher(text)
                .results()
                .findFirst()
                .map(start -> stripTrailingProse(text.substring(start.end())));
    }

    private static String stripTrailingProse(String sql) {
        return TRAILING_PROSE.split(sql, 2)[0].strip();
    }
}
