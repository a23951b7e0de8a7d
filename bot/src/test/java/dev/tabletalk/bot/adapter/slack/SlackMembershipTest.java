package dev.tabletalk.bot.adapter.slack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.ChannelAudience;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.MemberProfile;
import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlackMembershipTest {
    private final SlackAdapterFixture fixture = new SlackAdapterFixture();
    private final LoopbackSlack slack = fixture.slack;
    private final MessageSender sender = fixture.sendMention();

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void derivesMemberRoleFromUserFlags() {
        assertThat(ChatUserRole.values())
                .extracting(role -> getMemberRole(addUser(role)))
                .containsExactly(MemberRole.ADMIN, MemberRole.MEMBER, MemberRole.GUEST, MemberRole.EXTERNAL);
        assertThat(getMemberRole(slack.addSiblingWorkspaceAdmin("An admin elsewhere")))
                .isEqualTo(MemberRole.MEMBER);
        assertThat(getMemberRole("U0NOBODY001")).isEqualTo(MemberRole.UNKNOWN);
        assertThat(fixture.platform.getMemberProfile(sender))
                .isEqualTo(new MemberProfile("Ada", MemberRole.MEMBER, Optional.of(ZoneId.of("Asia/Bangkok"))));
    }

    @Test
    void cachesLookupsUnlessRefreshIsRequested() {
        for (int questionIndex = 0; questionIndex < 3; questionIndex++) {
            fixture.platform.getMemberProfile(sender);
            getAudience(fixture.channelId);
            slack.changeRole(fixture.userId, ChatUserRole.MEMBER);
        }
        assertThat(slack.getCallCounts()).containsEntry("users.info", 1).containsEntry("conversations.members", 1);

        fixture.platform.fetchMemberProfile(sender);
        assertThat(fixture.getCallCount("users.info")).isEqualTo(2);
    }

    @Test
    void updatesAudienceOnMembershipChanges() {
        String guest = addUser(ChatUserRole.GUEST);
        assertThat(getAudience(fixture.channelId)).isEqualTo(ChannelAudience.FULL_MEMBERS_ONLY);
        slack.joinChannel(guest, fixture.channelId);
        assertThat(getAudience(fixture.channelId)).isEqualTo(ChannelAudience.MIXED);
        slack.leaveChannel(guest, fixture.channelId);
        slack.joinChannel(slack.addSiblingWorkspaceAdmin("Colleague"), fixture.channelId);
        assertThat(getAudience(fixture.channelId)).isEqualTo(ChannelAudience.FULL_MEMBERS_ONLY);
        slack.changeRole(fixture.userId, ChatUserRole.GUEST);
        assertThat(getAudience(fixture.channelId)).isEqualTo(ChannelAudience.MIXED);
        slack.changeRole(fixture.userId, ChatUserRole.MEMBER);
        assertThat(getAudience(fixture.channelId)).isEqualTo(ChannelAudience.FULL_MEMBERS_ONLY);
        slack.shareChannelExternally(fixture.channelId);
        assertThat(getAudience(fixture.channelId)).isEqualTo(ChannelAudience.MIXED);
    }

    @Test
    void detectsGuestInLargeChannelWithBatchedLookups() {
        String[] memberIds =
                Stream.generate(() -> addUser(ChatUserRole.MEMBER)).limit(1500).toArray(String[]::new);
        String largeChannel = slack.addChannel("everyone", memberIds);
        assertThat(getAudience(largeChannel)).isEqualTo(ChannelAudience.FULL_MEMBERS_ONLY);
        slack.joinChannel(addUser(ChatUserRole.GUEST), largeChannel);

        assertThat(getAudience(largeChannel)).isEqualTo(ChannelAudience.MIXED);
        assertThat(slack.getCallCounts()).containsEntry("users.list", 8).containsEntry("users.info", 1);
    }

    @Test
    void returnsUncachedUnknownAudienceWhenLookupIsRejected() {
        slack.getFaultInjector().injectApiError("conversations.members", 1, "missing_scope");
        assertThat(getAudience(fixture.channelId)).isEqualTo(ChannelAudience.UNKNOWN);
        slack.getFaultInjector().injectApiError("users.info", 1, "user_not_visible");
        assertThat(getAudience(fixture.channelId)).isEqualTo(ChannelAudience.UNKNOWN);
        assertThat(getAudience(fixture.channelId)).isEqualTo(ChannelAudience.FULL_MEMBERS_ONLY);

        slack.getFaultInjector().injectApiError("users.list", 1, "missing_scope");
        String largeChannel = slack.addChannel(
                "crowd",
                Stream.generate(() -> addUser(ChatUserRole.MEMBER)).limit(40).toArray(String[]::new));
        assertThat(getAudience(largeChannel)).isEqualTo(ChannelAudience.UNKNOWN);
    }

    @Test
    void throwsRetryableExceptionOnUserLookupOutage() {
        slack.getFaultInjector().injectServiceUnavailable("users.info", 3);
        assertThatThrownBy(() -> fixture.platform.getMemberProfile(sender))
                .matches(e ->
                        e instanceof MessageDeliveryException deliveryException && deliveryException.isRetryable());
        assertThat(fixture.platform.fetchMemberProfile(sender).role()).isEqualTo(MemberRole.MEMBER);
    }

    private String addUser(ChatUserRole role) {
        return slack.addUser("Someone", role, ZoneOffset.UTC);
    }

    private MemberRole getMemberRole(String userId) {
        return fixture.platform
                .getMemberProfile(new MessageSender(userId, sender.address()))
                .role();
    }

    private ChannelAudience getAudience(String channel) {
        return fixture.platform.getAudience(new ConversationAddress(
                sender.getWorkspaceId(), ConversationKind.SHARED, channel, Optional.empty(), ""));
    }
}
