package dev.tabletalk.bot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.crypto.tink.subtle.Hkdf;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/// Loads the files in `released/0.1.0` and recreates their users and channels in a loopback Slack workspace.
///
/// The loopback Slack assigns new ids, so each recorded id is replaced on load. This class calls no production code.
final class ReleasedStateFixture {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern SLACK_ID = Pattern.compile("\\b[TUCD]1\\d{9}\\b");
    private static final Pattern API_URL = Pattern.compile("api_url = \"(.+)\"");

    private static final String RECORDED_TEAM_ID = "T1000000002";
    private static final String PAYROLL_ADDRESS_PATH = "{databases,b45c2c57-927f-4785-bf16-3f8580852d04,address}";
    private static final String PAYROLL_PASSWORD = "reader-password";
    private static final String ENCRYPTION_KEY = "a test key that is long enough to be accepted";
    private static final int AES_KEY_BYTES = 32;
    private static final int GCM_IV_BYTES = 12;
    private static final int GCM_TAG_BITS = 128;

    final String admin;
    final String member;
    final String namedAdmin;
    final String scheduleOwner;
    final String rateLimitedMember;
    final String generalChannel;
    final String financeChannel;

    /// The thread of the answer to "Revenue last week", to which schedule 1 posts.
    final ChatThreadAddress weeklyReportThread;

    /// The thread to which the queued run of schedule 2 posts.
    final ChatThreadAddress dailyReportThread;

    final ChatThreadAddress queuedQuestionThread;

    private final LoopbackSlack slack;
    private final Map<String, String> currentIdByRecordedId;

    ReleasedStateFixture(LoopbackSlack slack) {
        this.slack = slack;
        admin = slack.addUser("Admin", ChatUserRole.ADMIN, ZoneOffset.UTC);
        member = slack.addUser("Member", ChatUserRole.MEMBER, ZoneOffset.UTC);
        namedAdmin = slack.addUser("Colleague", ChatUserRole.MEMBER, ZoneOffset.UTC);
        scheduleOwner = slack.addUser("Ana", ChatUserRole.MEMBER, ZoneId.of("America/New_York"));
        rateLimitedMember = slack.addUser("Limited", ChatUserRole.MEMBER, ZoneOffset.UTC);
        generalChannel = slack.addChannel("general", admin, member, namedAdmin, scheduleOwner, rateLimitedMember);
        financeChannel = slack.addChannel("finance", admin, member);
        weeklyReportThread = new ChatThreadAddress(generalChannel, "1799408147.409000");
        dailyReportThread = new ChatThreadAddress(generalChannel, "1799408147.661000");
        queuedQuestionThread = new ChatThreadAddress(generalChannel, "1799408149.258000");
        currentIdByRecordedId = Map.ofEntries(
                Map.entry(RECORDED_TEAM_ID, slack.getTeamId()),
                Map.entry("T1000000006", slack.addWorkspace().getTeamId()),
                Map.entry("U1000000008", admin),
                Map.entry("U1000000009", member),
                Map.entry("U1000000010", namedAdmin),
                Map.entry("U1000000013", scheduleOwner),
                Map.entry("U1000000014", rateLimitedMember),
                Map.entry("C1000000015", generalChannel),
                Map.entry("C1000000016", financeChannel),
                Map.entry("D1000000019", slack.getDirectChatAddress(admin).channel()),
                Map.entry(
                        "D1000000124", slack.getDirectChatAddress(scheduleOwner).channel()));
    }

    static String readResource(String fileName) {
        String path = "/released/0.1.0/" + fileName;
        try (InputStream stream = requireNonNull(ReleasedStateFixture.class.getResourceAsStream(path), path)) {
            return new String(stream.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Loads the dump into the empty database `state`, and points the stored Payroll login at `payroll`.
    void restoreState(TemporaryDatabase state, TemporaryDatabase payroll) throws GeneralSecurityException {
        state.executeSql(replaceSlackIds(readResource("state.sql")));
        // db-scheduler uses the system clock, so its due times must not depend on the date of the test run.
        state.executeSql("UPDATE scheduled_tasks SET execution_time = now()");

        payroll.executeSql("ALTER ROLE %s PASSWORD '%s'".formatted(payroll.getReaderRole(), PAYROLL_PASSWORD));
        String workspaceKey = "SLACK:" + slack.getTeamId();
        String recordedCiphertext = requireNonNull(
                state.queryRows("SELECT setup #> '%s' ->> 'sealedPassword' FROM workspaces WHERE id = '%s'"
                                .formatted(PAYROLL_ADDRESS_PATH, workspaceKey))
                        .getFirst()
                        .getFirst());
        JsonNode login = JSON.createObjectNode()
                .put("host", payroll.getServer().host())
                .put("port", payroll.getServer().port())
                .put("database", payroll.getName())
                .put("user", payroll.getReaderRole())
                .put("sealedPassword", reencryptPassword(recordedCiphertext, workspaceKey));
        state.executeSql("UPDATE workspaces SET setup = jsonb_set(setup, '%s', (setup #> '%s') || '%s') WHERE id = '%s'"
                .formatted(PAYROLL_ADDRESS_PATH, PAYROLL_ADDRESS_PATH, login, workspaceKey));
    }

    /// Posts the message `name` of `slack-messages.json` with the bot's token, so that a test can click its buttons.
    RenderedChatContent postRecordedMessage(String name) throws IOException, InterruptedException {
        JsonNode message = readRecordedMessage(name);
        // The uploaded chart files were not recorded, and the loopback Slack rejects a block with an unknown file.
        ArrayNode blocks = JSON.createArrayNode()
                .addAll(message.path("blocks")
                        .valueStream()
                        .filter(block -> !block.has("slack_file"))
                        .toList());
        ChatThreadAddress address = getRecordedAddress(name);
        String form = "channel=%s&thread_ts=%s&blocks=%s"
                .formatted(address.channel(), address.thread(), URLEncoder.encode(blocks.toString(), UTF_8));
        String apiUrl = API_URL.matcher(slack.getSettingsToml())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        HttpRequest request = HttpRequest.newBuilder(URI.create(apiUrl + "chat.postMessage"))
                .header("Authorization", "Bearer " + slack.getBotToken())
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString(form))
                .build();
        try (HttpClient client = HttpClient.newHttpClient()) {
            assertThat(client.send(request, BodyHandlers.ofString()).body()).contains("\"ok\":true");
        }
        return slack.awaitReply(address);
    }

    /// Returns the channel and thread in which the message `name` was posted.
    ChatThreadAddress getRecordedAddress(String name) throws IOException {
        JsonNode message = readRecordedMessage(name);
        return new ChatThreadAddress(
                message.path("channel").asText(), message.path("thread_ts").asText());
    }

    private JsonNode readRecordedMessage(String name) throws IOException {
        return JSON.readTree(replaceSlackIds(readResource("slack-messages.json")))
                .required(name);
    }

    private String replaceSlackIds(String text) {
        return SLACK_ID.matcher(text).replaceAll(id -> currentIdByRecordedId.getOrDefault(id.group(), id.group()));
    }

    /// Returns `recordedCiphertext` encrypted for `workspaceKey`, which is the cipher's associated data.
    ///
    /// The format is Base64 of IV, ciphertext and tag, with AES-GCM under an HKDF-SHA256 key. Decrypting the
    /// recorded value proves that release 0.1.0 used this format, so a bot that can decrypt the result can also
    /// decrypt the passwords that the release stored.
    private static String reencryptPassword(String recordedCiphertext, String workspaceKey)
            throws GeneralSecurityException {
        byte[] recorded = Base64.getDecoder().decode(recordedCiphertext);
        byte[] password = createCipher(
                        Cipher.DECRYPT_MODE, Arrays.copyOf(recorded, GCM_IV_BYTES), "SLACK:" + RECORDED_TEAM_ID)
                .doFinal(recorded, GCM_IV_BYTES, recorded.length - GCM_IV_BYTES);

        byte[] iv = new byte[GCM_IV_BYTES];
        new SecureRandom().nextBytes(iv);
        byte[] result = Arrays.copyOf(iv, recorded.length);
        createCipher(Cipher.ENCRYPT_MODE, iv, workspaceKey).doFinal(password, 0, password.length, result, GCM_IV_BYTES);
        return Base64.getEncoder().encodeToString(result);
    }

    private static Cipher createCipher(int mode, byte[] iv, String workspaceKey) throws GeneralSecurityException {
        byte[] key = Hkdf.computeHkdf(
                "HMACSHA256",
                ENCRYPTION_KEY.getBytes(UTF_8),
                new byte[0],
                "tabletalk state".getBytes(UTF_8),
                AES_KEY_BYTES);
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(GCM_TAG_BITS, iv));
        cipher.updateAAD(workspaceKey.getBytes(UTF_8));
        return cipher;
    }
}
