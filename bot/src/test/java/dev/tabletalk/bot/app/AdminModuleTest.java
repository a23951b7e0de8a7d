package dev.tabletalk.bot.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.adapter.slack.SlackAdapter;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationStore;
import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.bot.chat.admin.AdminNotifier;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.SettingsLoader;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileRegistry;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Tests the services that [AdminModule] and [AdminNotifier] provide to other features.
class AdminModuleTest {
    private final LoopbackSlack slack = new LoopbackSlack();
    private final WorkspaceFixture fixture = new WorkspaceFixture(slack);
    private final WorkspaceId workspace = new WorkspaceId(PlatformKind.SLACK, slack.getTeamId());

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void notifiesOnlyCurrentAdmins() {
        String demoted = slack.addUser("Demoted", ChatUserRole.ADMIN, ZoneOffset.UTC);
        fixture.startBot("");
        slack.openHomeView(demoted);
        slack.changeRole(demoted, ChatUserRole.MEMBER);
        fixture.appointAdmins(fixture.member, fixture.guest);

        runWithAdminModule((_, notifier) ->
                notifier.notifyAdmins(workspace, _ -> Optional.of(Reply.ofText("A verified question broke."))));

        assertThat(List.of(fixture.admin, fixture.member, fixture.secondMember, fixture.guest, demoted))
                .filteredOn(userId -> !slack.getChannelMessages(
                                slack.getDirectChatAddress(userId).channel())
                        .isEmpty())
                .containsExactly(fixture.admin, fixture.member);
    }

    @Test
    void passesAdminFlagToHomeSection() {
        fixture.startBot("");
        ReplyPart reviews = ReplyPart.createParagraph("2 answers to review");

        runWithAdminModule((module, _) -> {
            module.addHomeSection((_, admin) -> admin ? List.of(reviews) : List.of());
            assertThat(module.renderHomeView(createDirectChatSender(fixture.admin))
                            .parts())
                    .contains(reviews);
            assertThat(module.renderHomeView(createDirectChatSender(fixture.member))
                            .parts())
                    .doesNotContain(reviews);
        });
    }

    private MessageSender createDirectChatSender(String userId) {
        return new MessageSender(
                userId,
                new ConversationAddress(
                        workspace,
                        ConversationKind.DIRECT,
                        slack.getDirectChatAddress(userId).channel(),
                        Optional.empty(),
                        ""));
    }

    /// Runs `test` with a second module on the running bot's state database, as another replica would have.
    private void runWithAdminModule(BiConsumer<AdminModule, AdminNotifier> test) {
        ApplicationSettings settings = SettingsLoader.parse(fixture.getBot().formatSettings());
        try (var state = StateDatabase.openDatabase(settings)) {
            var sharedDependencies = new SharedDependencies(
                    settings,
                    Clock.systemUTC(),
                    state,
                    _ -> {
                        throw new AssertionError("Unexpected query engine request: this test configures no database");
                    },
                    Map.of(),
                    new KnowledgeFileRegistry(List.of()));
            try (var adapter =
                    new SlackAdapter(settings.slack().orElseThrow(), List.of(), new SlackInstallationStore(state))) {
                var registry = new ChatPlatformRegistry(Map.of(adapter.getPlatformKind(), adapter.getPlatform()));
                try (var services = new SharedServicesModule(sharedDependencies, registry)) {
                    test.accept(
                            new AdminModule(sharedDependencies, services, registry),
                            new AdminNotifier(services.adminDirectory, registry));
                }
            }
        }
    }
}
