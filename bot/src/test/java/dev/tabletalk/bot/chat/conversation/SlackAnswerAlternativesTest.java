package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.testkit.slack.LoopbackSlack;

class SlackAnswerAlternativesTest extends AnswerAlternativesContract {
    SlackAnswerAlternativesTest() {
        super(new LoopbackSlack());
    }
}
