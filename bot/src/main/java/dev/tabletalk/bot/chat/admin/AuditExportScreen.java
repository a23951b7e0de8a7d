package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.audit.AuditEntry;
import dev.tabletalk.bot.service.audit.AuditEntry.AuditEventResult;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.audit.AuditStore;
import dev.tabletalk.bot.service.export.TemporaryCsvFile;
import dev.tabletalk.core.trace.ModelUsage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// Sends the audit log to an admin's direct chat as a CSV file.
public final class AuditExportScreen extends AdminScreenGroup {
    static final String OPEN = "admin.audit";
    private static final String SEND = "admin.audit.send";

    private static final List<String> HEADER = List.of(
            "Time (UTC)",
            "Kind",
            "Person",
            "Person id",
            "Channel id",
            "Database",
            "Question or action",
            "Status",
            "Problem",
            "SQL",
            "Rows",
            "Model calls",
            "Input tokens",
            "Cached tokens",
            "Output tokens");
    private static final DateTimeFormatter TIME_FORMAT =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final AuditStore store;
    private final AuditLog auditLog;
    private final Consumer<ClickEvent> enqueueClick;
    private final ChatPlatformRegistry chatPlatformRegistry;
    private final Clock clock;

    /// Creates the screen. `enqueueClick` queues a click in the inbox for deferred handling.
    public AuditExportScreen(
            AuditStore store,
            AuditLog auditLog,
            Consumer<ClickEvent> enqueueClick,
            ChatPlatformRegistry chatPlatformRegistry,
            Clock clock) {
        this.store = store;
        this.auditLog = auditLog;
        this.enqueueClick = enqueueClick;
        this.chatPlatformRegistry = chatPlatformRegistry;
        this.clock = clock;
    }

    @Override
    void registerActions(AdminActionRegistry adminActionRegistry) {
        adminActionRegistry.registerAction(OPEN, _ -> new ShowFormClickResponse(buildExportForm()));
        adminActionRegistry.registerAction(SEND, click -> {
            enqueueClick.accept(click.click());
            return new NoticeResponse("I will send the file to our one-to-one chat.");
        });
        adminActionRegistry.registerDeferredAction(SEND, this::sendAuditLog);
    }

    private static InputForm buildExportForm() {
        List<SelectOption> periods = Stream.of(LookbackPeriod.values())
                .map(period -> new SelectOption(period.name(), period.label))
                .toList();
        return new InputForm(
                new View(
                        "Audit log",
                        List.of(
                                ReplyPart.createParagraph(
                                        "A CSV file of who asked what and where, which SQL ran, how many rows came back, and every admin change. It goes to you alone."))),
                List.of(AdminFormFactory.createSelectField(
                        "period", "Period", "", periods, LookbackPeriod.MONTH.name())),
                AdminFormFactory.createButton("Export", SEND, ""));
    }

    private void sendAuditLog(AdminClickContext click) {
        LookbackPeriod period =
                LookbackPeriod.findByName(click.getFieldText("period")).orElse(LookbackPeriod.MONTH);
        ChatPlatform platform =
                chatPlatformRegistry.getPlatform(click.workspace().id());
        auditLog.recordAdminChange(click.admin(), "", "Exported the audit log: " + period.label);
        try (var file = new TemporaryCsvFile()) {
            file.writeRow(HEADER);
            store.streamEntries(
                    click.workspace().id(), period.computeStartTime(clock), entry -> file.writeRow(toCsvRow(entry)));
            String name = "audit-log-" + LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC) + ".csv";
            platform.sendFile(platform.resolveDirectChat(click.getSender()), name, file.flushAndGetPath());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> toCsvRow(AuditEntry entry) {
        AuditEventResult result = entry.result();
        ModelUsage usage = result.usage();
        return List.of(
                TIME_FORMAT.format(entry.timestamp()),
                entry.kind().name().toLowerCase(Locale.ROOT),
                entry.personName(),
                entry.person(),
                entry.channel(),
                entry.database(),
                entry.text(),
                result.status(),
                result.problemCode(),
                result.sql(),
                result.rowCount().isPresent() ? String.valueOf(result.rowCount().getAsLong()) : "",
                String.valueOf(usage.modelCalls()),
                String.valueOf(usage.inputTokens()),
                String.valueOf(usage.cachedTokens()),
                String.valueOf(usage.outputTokens()));
    }
}
