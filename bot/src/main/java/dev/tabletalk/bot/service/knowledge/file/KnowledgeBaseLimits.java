package dev.tabletalk.bot.service.knowledge.file;

/// Size limits on the knowledge of one database, whether it is loaded from a file or added in chat.
public final class KnowledgeBaseLimits {
    public static final int MAX_DEFINITIONS = 2_000;
    public static final int MAX_VERIFIED_QUESTIONS = 2_000;
    public static final int MAX_TERM_LENGTH = 100;
    public static final int MAX_MEANING_LENGTH = 2_000;
    public static final int MAX_QUESTION_LENGTH = 1_000;
    public static final int MAX_INSTRUCTIONS = 100;

    /// The maximum number of tables, of columns in a table, of joins, of metrics and of dimensions.
    public static final int MAX_MODEL_ENTRIES = 5_000;

    static final int MAX_LABEL_LENGTH = 1_000;
    static final int MAX_DESCRIPTION_LENGTH = 10_000;
    static final int MAX_EXPRESSION_LENGTH = 10_000;
    static final int MAX_LIST_ITEMS = 200;

    private KnowledgeBaseLimits() {}
}
