package dev.tabletalk.bot.adapter.slack;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse.EmptyClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.ChannelSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.MultilineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.PasswordInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleLineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.UserSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlackInteractionTest {
    private static final ReplyPart OPEN_BUTTON =
            ReplyPart.createButtonGroup(new ActionButton("Open", new ButtonAction("open", "7")));
    private static final FormField HOST_FIELD = new FormField("host", "Host", "", true, new SingleLineInput(""));

    private final SlackAdapterFixture fixture = new SlackAdapterFixture();
    private final LoopbackSlack slack = fixture.slack;
    private final RecordingChatHandler chat = fixture.chat;

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void preservesThreadForClickInModal() {
        RenderedChatContent answer = fixture.postReply(OPEN_BUTTON);
        chat.clickHandler =
                _ -> new ShowViewResponse(new View("A title longer than Slack allows", List.of(OPEN_BUTTON)));
        RenderedChatContent modal =
                slack.clickButton(fixture.userId, answer, "Open").orElseThrow();
        chat.clickHandler = _ -> new NoticeResponse("Gone");

        assertThat(modal.getText()).contains("A title longer than Slack allows");
        assertThat(slack.clickButton(fixture.userId, modal, "Open")
                        .orElseThrow()
                        .getText())
                .contains("Gone");
        assertThat(slack.clickButton(fixture.userId, answer, "Open")
                        .orElseThrow()
                        .getText())
                .contains("Gone");
        assertThat(chat.clicks).extracting(ClickEvent::id).doesNotHaveDuplicates();
        assertThat(chat.clicks).allSatisfy(clickEvent -> {
            assertThat(clickEvent.action()).isEqualTo(new ButtonAction("open", "7"));
            assertThat(SlackAdapterFixture.toThreadAddress(clickEvent.sender().address()))
                    .isEqualTo(SlackAdapterFixture.toThreadAddress(
                            fixture.getLastSender().address()));
        });
    }

    @Test
    void preservesValuesOfEveryFieldTypeOnSubmit() {
        String longList = IntStream.range(0, 600).mapToObj(i -> "hr.table_" + i).collect(joining("\n"));
        String longLine = "word ".repeat(700) + "x".repeat(3500);
        List<SelectOption> zones = IntStream.range(0, 250)
                .mapToObj(i -> new SelectOption("z" + i, "Zone " + i))
                .toList();
        RenderedChatContent form = openForm(
                new FormField("hidden", "Hidden", "", false, new MultilineInput(longList)),
                new FormField("sql", "SQL", "", false, new MultilineInput(longLine)),
                new FormField("password", "Password", "", false, new PasswordInput()),
                new FormField("zone", "Zone", "", true, new SingleSelectInput(zones, Optional.of("z3"))),
                new FormField(
                        "default",
                        "Default",
                        "",
                        true,
                        new SingleSelectInput(List.of(new SelectOption("", "None")), Optional.of(""))),
                new FormField("people", "People", "", false, new UserSelectInput(List.of(fixture.userId))),
                new FormField("channels", "Channels", "", false, new ChannelSelectInput(List.of())));

        slack.submitForm(
                fixture.userId, form, Map.of("Zone", List.of("Zone 240"), "Channels", List.of(fixture.channelId)));

        assertThat(chat.clicks.getLast().action()).isEqualTo(new ButtonAction("save", "shop 2"));
        assertThat(chat.clicks.getLast().fields())
                .isEqualTo(Map.of(
                        "hidden",
                        List.of(longList),
                        "sql",
                        List.of(longLine),
                        "zone",
                        List.of("z240"),
                        "default",
                        List.of(""),
                        "people",
                        List.of(fixture.userId),
                        "channels",
                        List.of(fixture.channelId)));
    }

    @Test
    void showsFormErrorsAndRefreshesHomeTabOnSave() {
        RenderedChatContent form = openForm(HOST_FIELD);
        chat.clickHandler = _ -> new FormErrorsResponse(Map.of("host", "Not allowed.", "unknown", "Nor this."));
        RenderedChatContent formWithErrors = slack.submitForm(fixture.userId, form, Map.of("Host", List.of("db")))
                .orElseThrow();
        assertThat(formWithErrors.getText()).contains("Not allowed.", "Nor this.");

        chat.clickHandler = clickEvent -> {
            chat.homeView = new View("Saved " + clickEvent.getFieldText("host"), List.of());
            return new EmptyClickResponse();
        };
        slack.submitForm(fixture.userId, formWithErrors, Map.of());
        assertThat(slack.awaitPublishedHomeTab(fixture.userId).getText()).isEqualTo("Saved db");
    }

    @Test
    void showsProgressModalForSlowInteraction() {
        RenderedChatContent form = openForm(HOST_FIELD);
        chat.clickHandler = clickEvent -> {
            slack.awaitProgressModal(fixture.userId);
            return clickEvent.fields().isEmpty()
                    ? new NoticeResponse("It works.")
                    : new FormErrorsResponse(Map.of("host", "No answer."));
        };

        assertThat(slack.submitForm(fixture.userId, form, Map.of("Host", List.of("db")))
                        .orElseThrow()
                        .getText())
                .contains("No answer.");
        assertThat(slack.clickButton(fixture.userId, slack.openHomeView(fixture.userId), "Open")
                        .orElseThrow()
                        .getText())
                .contains("It works.");
    }

    @Test
    void sendsFallbackResponseWhenClickFails() {
        RenderedChatContent answer = fixture.postReply(OPEN_BUTTON);
        chat.clickHandler = _ -> {
            throw new IllegalStateException("a secret");
        };
        assertThat(slack.clickButton(fixture.userId, answer, "Open")
                        .orElseThrow()
                        .getText())
                .contains("went wrong")
                .doesNotContain("secret");

        chat.clickHandler =
                _ -> new ShowViewResponse(new View("Trace", List.of(ReplyPart.createCodeBlock("SELECT 1"))));
        slack.getFaultInjector().rejectBlocks("rich_text");
        assertThat(slack.clickButton(fixture.userId, answer, "Open")
                        .orElseThrow()
                        .getText())
                .contains("SELECT 1");

        slack.getFaultInjector().injectApiError("views.open", 1, "expired_trigger_id");
        slack.clickButton(fixture.userId, answer, "Open");
        assertThat(slack.awaitPrivateReply(fixture.userId).getText()).contains("try again");
    }

    private RenderedChatContent openForm(FormField... fields) {
        chat.homeView = new View("Home", List.of(OPEN_BUTTON));
        chat.clickHandler = _ -> new ShowFormClickResponse(new InputForm(
                new View("Edit", List.of()),
                List.of(fields),
                new ActionButton("Save", new ButtonAction("save", "shop 2"))));
        RenderedChatContent form = slack.clickButton(fixture.userId, slack.openHomeView(fixture.userId), "Open")
                .orElseThrow();
        chat.clickHandler = _ -> new EmptyClickResponse();
        return form;
    }
}
