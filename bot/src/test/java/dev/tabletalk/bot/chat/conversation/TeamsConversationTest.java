package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.testkit.teams.LoopbackTeams;

class TeamsConversationTest extends ConversationContract<LoopbackTeams> {
    TeamsConversationTest() {
        super(new LoopbackTeams());
    }
}
