package dev.tabletalk.evaluation.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.evaluation.resource.BundledResourceReader;
import dev.tabletalk.testkit.ScriptedModelServer;
import java.util.List;
import java.util.Map;

/// The demo shop's verified questions, each with a rewording that requires a model call. The scripted model replies
/// with the verified SQL.
record ShopQuestionSource(List<VerifiedQuestion> verifiedQuestions) {
    private static final List<String> METRIC_QUESTIONS = List.of(
            "web revenue by region last quarter",
            "top 5 products by units this year vs last",
            "daily revenue last month",
            "orders by month",
            "revenue by customer segment",
            "how many tickets last month",
            "refund rate by month",
            "average order value by channel",
            "share of revenue by category",
            "weekly orders by region last quarter");

    /// Returns a question that the matcher answers.
    static String getMetricQuestion(int round) {
        return METRIC_QUESTIONS.get(round % METRIC_QUESTIONS.size());
    }

    static ShopQuestionSource loadQuestionsAndStubReplies(ScriptedModelServer model) {
        List<VerifiedQuestion> verifiedQuestions = KnowledgeFileCodec.parseKnowledge(
                        BundledResourceReader.readText(ShopQuestionSource.class, "/database/shop/knowledge.yaml"))
                .getVerifiedQuestions();
        verifiedQuestions.forEach(verified -> model.stubReply(
                verified.question(),
                new ObjectMapper()
                        .valueToTree(Map.of(
                                "kind",
                                "query",
                                "sql",
                                verified.sql(),
                                "title",
                                verified.labels().title(),
                                "columns",
                                verified.labels().columns()))
                        .toString()));
        return new ShopQuestionSource(verifiedQuestions);
    }

    String getVerifiedQuestion(int round) {
        return verifiedQuestions.get(round % verifiedQuestions.size()).question();
    }

    /// Returns a question that is unique for each `round`, so that no question cache can serve it.
    String buildRewordedQuestion(int round) {
        return "For slide " + round + ": " + getVerifiedQuestion(round);
    }
}
