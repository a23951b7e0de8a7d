package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.testkit.slack.LoopbackSlack;

class SlackKnowledgeBaseTest extends KnowledgeBaseContract {
    SlackKnowledgeBaseTest() {
        super(new LoopbackSlack());
    }
}
