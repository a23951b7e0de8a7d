package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.testkit.teams.LoopbackTeams;

class TeamsKnowledgeBaseTest extends KnowledgeBaseContract {
    TeamsKnowledgeBaseTest() {
        super(new LoopbackTeams());
    }
}
