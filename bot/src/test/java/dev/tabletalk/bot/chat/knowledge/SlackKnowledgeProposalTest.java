package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.testkit.slack.LoopbackSlack;

class SlackKnowledgeProposalTest extends KnowledgeProposalContract {
    SlackKnowledgeProposalTest() {
        super(new LoopbackSlack());
    }
}
