package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.testkit.teams.LoopbackTeams;

class TeamsAdministrationTest extends WorkspaceAdminContract {
    TeamsAdministrationTest() {
        super(new LoopbackTeams());
    }
}
