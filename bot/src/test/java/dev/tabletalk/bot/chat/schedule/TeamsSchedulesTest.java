package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.testkit.teams.LoopbackTeams;

class TeamsSchedulesTest extends SchedulesContract<LoopbackTeams> {
    TeamsSchedulesTest() {
        super(new LoopbackTeams());
    }
}
