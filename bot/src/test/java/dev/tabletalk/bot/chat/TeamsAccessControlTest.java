package dev.tabletalk.bot.chat;

import static dev.tabletalk.bot.BotFixture.formatDatabaseSection;
import static dev.tabletalk.bot.chat.WorkspaceFixture.NO_ACCESS;
import static dev.tabletalk.bot.chat.WorkspaceFixture.QUESTION;
import static dev.tabletalk.bot.chat.WorkspaceFixture.SHOP;
import static dev.tabletalk.bot.chat.WorkspaceFixture.SHOP_TOTAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.teams.LoopbackTeams;
import dev.tabletalk.testkit.teams.TeamsApiOperation;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TeamsAccessControlTest extends AccessControlContract<LoopbackTeams> {
    TeamsAccessControlTest() {
        super(new LoopbackTeams());
    }

    @Test
    void postsAnswerOnlyWhenRosterHasOnlyFullMembers() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        String member = fixture.member;
        List<String> otherMembers = IntStream.range(0, 120)
                .mapToObj(n -> chat.addUser("Person " + n, ChatUserRole.MEMBER, ZoneOffset.UTC))
                .toList();

        String largeChannel = chat.addChannel(
                "everyone",
                Stream.concat(otherMembers.stream(), Stream.of(member)).toArray(String[]::new));
        assertThat(chat.awaitReply(chat.mentionBot(member, largeChannel, QUESTION))
                        .getText())
                .contains(SHOP_TOTAL);
        assertThat(chat.awaitReply(
                                chat.mentionBot(member, chat.createGroupChat(member, fixture.secondMember), QUESTION))
                        .getText())
                .contains(SHOP_TOTAL);

        chat.joinChannel(fixture.guest, largeChannel);
        assertAnsweredPrivately(member, largeChannel, SHOP_TOTAL);
        assertAnsweredPrivately(member, chat.createGroupChat(member, fixture.externalUser), SHOP_TOTAL);
        assertAnsweredPrivately(member, chat.createSharedChannel("partners", member), SHOP_TOTAL);
        assertAnsweredPrivately(member, chat.createMeetingChat(member, fixture.secondMember), SHOP_TOTAL);
    }

    @Test
    void failsClosedWhenRosterOrMemberLookupFails() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));

        chat.getFaultInjector().failNextCalls(TeamsApiOperation.ROSTER, 10, 403);
        assertAnsweredPrivately(fixture.member, chat.addChannel("general", fixture.member), SHOP_TOTAL);

        chat.getFaultInjector().failNextCalls(TeamsApiOperation.MEMBER, 10, 403);
        assertThat(fixture.sendDirectMessage(fixture.secondMember, QUESTION).getText())
                .contains(NO_ACCESS);
    }
}
