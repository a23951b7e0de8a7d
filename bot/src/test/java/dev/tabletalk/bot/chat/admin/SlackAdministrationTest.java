package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.testkit.slack.LoopbackSlack;

class SlackAdministrationTest extends WorkspaceAdminContract {
    SlackAdministrationTest() {
        super(new LoopbackSlack());
    }
}
