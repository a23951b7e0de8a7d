package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.testkit.teams.LoopbackTeams;

class TeamsSemanticModelTest extends SemanticModelContract {
    TeamsSemanticModelTest() {
        super(new LoopbackTeams());
    }
}
