package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.testkit.teams.LoopbackTeams;

class TeamsKnowledgeProposalTest extends KnowledgeProposalContract {
    TeamsKnowledgeProposalTest() {
        super(new LoopbackTeams());
    }
}
