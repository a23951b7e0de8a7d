package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.testkit.teams.LoopbackTeams;

class TeamsAnswerAlternativesTest extends AnswerAlternativesContract {
    TeamsAnswerAlternativesTest() {
        super(new LoopbackTeams());
    }
}
