package dev.tabletalk.bot.chat.knowledge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Proposing and approving semantic entries from Home, which every platform must support.
abstract class KnowledgeProposalContract {
    private static final TemporaryDatabase SHOP = TestDatabaseFactory.createDatabase("""
            CREATE TABLE customers (id int PRIMARY KEY, region text, segment text, industry text, brand text, is_test boolean);
            CREATE TABLE orders (
                id int PRIMARY KEY, customer_id int REFERENCES customers, placed_on date, amount int, quantity int,
                channel text, priority text, payment_method text, source text, brand text);
            INSERT INTO customers (id, region, is_test) VALUES (1, 'North', false), (2, '<!channel>', false), (3, 'North', true);
            INSERT INTO orders (id, customer_id, placed_on, amount, quantity)
            VALUES (1, 1, '2020-12-05', 700, 1), (2, 2, '2020-12-20', 31, 1), (3, 3, '2020-01-01', 244, 1);
            """);
    private static final String RATIO_REPLY = """
            {"ratios": [{"name": "unit value", "numerator": "m1", "denominator": "m2"}]}""";

    private final LoopbackChatPlatform chat;
    private final WorkspaceFixture fixture;
    private final String admin;

    KnowledgeProposalContract(LoopbackChatPlatform chat) {
        this.chat = chat;
        fixture = new WorkspaceFixture(chat);
        admin = fixture.admin;
        fixture.startBot(BotFixture.formatDatabaseSection("shop", SHOP));
    }

    @AfterEach
    void stopBot() {
        fixture.close();
    }

    @Test
    void appliesOnlyApprovedEntriesAndAuditsThem() {
        RenderedChatContent announcement = requestProposal();
        assertThat(announcement.getText()).contains("1 table filter, 5 metrics and 9 dimensions", "Nothing applies");
        assertThat(fixture.sendDirectMessage(fixture.member, WorkspaceFixture.QUESTION)
                        .getText())
                .contains("975");

        RenderedChatContent form = fixture.clickButton(admin, announcement, "Review the proposal");
        assertThat(form.getRawPayload()).contains("Leaves out 1 of 3 rows", "731 for all time", "sum(amount)");
        RenderedChatContent result = submitWithout(form, "Metric: customers");
        assertThat(result.getText()).contains("Saved 1 table filter, 4 metrics and 7 dimensions");
        result = submitWithout(fixture.clickButton(admin, result, "Next page"));
        assertThat(result.getText()).contains("Saved 2 dimensions");

        var lastRequest = fixture.getBot().getModel().getLastRequest();
        assertThat(fixture.sendDirectMessage(fixture.secondMember, "revenue by region")
                        .getText())
                .contains("700");
        assertThat(fixture.getBot().getModel().getLastRequest()).isSameAs(lastRequest);
        assertThat(fixture.sendDirectMessage(fixture.member, "metrics").getText())
                .contains("4 metrics")
                .doesNotContain("customers");
        assertThat(fixture.getBot()
                        .getStateDatabase()
                        .queryRows("SELECT text FROM audit_log")
                        .toString())
                .contains("Computed a proposal", "Approved 1 table filter", "is_test IS NOT TRUE");

        assertThat(fixture.clickButton(admin, announcement, "Review the proposal")
                        .getRawPayload())
                .contains("Metric: customers")
                .doesNotContain("Metric: revenue");
    }

    @Test
    void savesNothingWhenRatioIsKeptWithoutItsInput() {
        RenderedChatContent form = fixture.clickButton(admin, requestProposal(), "Review the proposal");
        assertThat(submitWithout(form, "Metric: revenue").getText()).contains("There is no metric");
        assertThat(fixture.sendDirectMessage(fixture.member, "metrics").getText())
                .contains("0 metrics");
    }

    @Test
    void keepsMetricThatWasDefinedAfterTheProposal() {
        RenderedChatContent form = fixture.clickButton(admin, requestProposal(), "Review the proposal");
        RenderedChatContent preview = fixture.submitForm(
                admin,
                fixture.openScreen(admin, "Metrics and filters", "Metrics", "Add metric"),
                Map.of("Name", "revenue", "Table", "orders", "Expression", "sum(amount) + 5000"));
        fixture.clickButton(admin, preview, "Save");
        submitWithout(form);
        assertThat(fixture.sendDirectMessage(fixture.member, "revenue").getText())
                .contains("5,731");
    }

    @Test
    void offersProposalOnlyToAdmins() {
        assertThat(chat.openHomeView(fixture.member).getButtonLabels()).doesNotContain("Propose metrics");
        assertThat(fixture.clickButton(fixture.member, chat.openHomeView(admin), "Propose metrics")
                        .getText())
                .contains(KnowledgeAuthorizer.ADMINS_ONLY);
    }

    private RenderedChatContent requestProposal() {
        fixture.getBot().getModel().enqueueReplies(RATIO_REPLY);
        chat.clickButton(admin, chat.openHomeView(admin), "Propose metrics");
        return Stream.generate(() -> chat.awaitPrivateReply(admin))
                .filter(reply -> reply.getText().contains("I propose"))
                .findFirst()
                .orElseThrow();
    }

    private RenderedChatContent submitWithout(RenderedChatContent form, String... labels) {
        return fixture.submitForm(
                admin, form, Stream.of(labels).collect(Collectors.toMap(label -> label, _ -> "false")));
    }
}
