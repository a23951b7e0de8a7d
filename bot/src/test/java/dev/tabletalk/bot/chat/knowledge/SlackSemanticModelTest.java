package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.testkit.slack.LoopbackSlack;

class SlackSemanticModelTest extends SemanticModelContract {
    SlackSemanticModelTest() {
        super(new LoopbackSlack());
    }
}
