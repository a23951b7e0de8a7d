package dev.tabletalk.bot.chat.admin;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ButtonGroupPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.DividerPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.KeyValueListPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.LabeledValue;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.audit.AuditStore;
import dev.tabletalk.bot.service.audit.AuditStore.QuestionUsageAggregate;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.trace.ModelUsage;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Shows the number of questions, their outcomes, and their token usage.
public final class UsageScreen extends AdminScreenGroup {
    static final String OPEN = "admin.usage";

    private static final int MAX_BREAKDOWN_LINES = 10;

    private final AuditStore store;
    private final Clock clock;
    private final Duration retention;

    public UsageScreen(AuditStore store, Clock clock, Duration retention) {
        this.store = store;
        this.clock = clock;
        this.retention = retention;
    }

    @Override
    void registerActions(AdminActionRegistry adminActionRegistry) {
        adminActionRegistry.registerAction(
                OPEN,
                click -> showUsage(
                        click,
                        LookbackPeriod.findByName(click.getActionArgument()).orElse(LookbackPeriod.WEEK)));
    }

    private ClickResponse showUsage(AdminClickContext click, LookbackPeriod period) {
        List<QuestionUsageAggregate> aggregates =
                store.aggregateUsage(click.workspace().id(), period.computeStartTime(clock));
        ModelUsage usage = sumModelUsage(aggregates);
        List<ReplyPart> parts = new ArrayList<>();
        parts.add(ReplyPart.createHeading(period.label));
        parts.add(new KeyValueListPart(List.of(
                new LabeledValue("Questions", TextFormatter.formatCount(countQuestions(aggregates))),
                new LabeledValue("Answered", formatStatusCount(aggregates, "answered")),
                new LabeledValue("Asked back", formatStatusCount(aggregates, "clarify")),
                new LabeledValue("Not in the data", formatStatusCount(aggregates, "unanswerable")),
                new LabeledValue("Refused as unsafe", formatStatusCount(aggregates, "refused")),
                new LabeledValue("Failed", formatStatusCount(aggregates, "failed")),
                new LabeledValue("No access", formatStatusCount(aggregates, "denied")),
                new LabeledValue("Over a rate limit", formatStatusCount(aggregates, "rate_limited")))));
        parts.add(new DividerPart());
        parts.add(new KeyValueListPart(List.of(
                new LabeledValue("Model calls", TextFormatter.formatCount(usage.modelCalls())),
                new LabeledValue(
                        "Input tokens",
                        TextFormatter.formatCount(usage.inputTokens()) + " ("
                                + TextFormatter.formatCount(usage.cachedTokens()) + " cached)"),
                new LabeledValue("Output tokens", TextFormatter.formatCount(usage.outputTokens())))));
        renderUsageByGroup(
                        "By database",
                        aggregates,
                        QuestionUsageAggregate::database,
                        group -> TextFormatter.formatCount(countQuestions(group), "question") + ", "
                                + TextFormatter.formatCount(
                                        sumModelUsage(group).inputTokens()
                                                + sumModelUsage(group).outputTokens(),
                                        "token"))
                .ifPresent(parts::add);
        renderUsageByGroup(
                        "Why questions failed or were refused",
                        aggregates,
                        usageAggregate -> AdminTextFormatter.toSentenceCase(usageAggregate.problemCode()),
                        group -> TextFormatter.formatCount(countQuestions(group)))
                .ifPresent(parts::add);
        if (period.computeStartTime(clock).isBefore(clock.instant().minus(retention))) {
            parts.add(ReplyPart.createNote("Questions are kept for "
                    + TextFormatter.formatCount(retention.toDays(), "day") + ", so older ones are not counted."));
        }
        parts.add(new ButtonGroupPart(Stream.of(LookbackPeriod.values())
                .filter(otherPeriod -> otherPeriod != period)
                .map(otherPeriod -> AdminFormFactory.createButton(otherPeriod.label, OPEN, otherPeriod.name()))
                .toList()));
        return new ShowViewResponse(new View("Usage", parts));
    }

    /// Renders one line for each of the `MAX_BREAKDOWN_LINES` groups with the most questions. Returns empty if
    /// there are no groups.
    private static Optional<ReplyPart> renderUsageByGroup(
            String title,
            List<QuestionUsageAggregate> aggregates,
            Function<QuestionUsageAggregate, String> groupKey,
            Function<List<QuestionUsageAggregate>, String> groupFormatter) {
        Map<String, List<QuestionUsageAggregate>> groups = aggregates.stream()
                .filter(usageAggregate -> !groupKey.apply(usageAggregate).isEmpty())
                .collect(Collectors.groupingBy(groupKey, TreeMap::new, Collectors.toList()));
        String lines = groups.entrySet().stream()
                .sorted(Comparator.comparingLong(group -> -countQuestions(group.getValue())))
                .limit(MAX_BREAKDOWN_LINES)
                .map(group -> "\n• " + group.getKey() + ": " + groupFormatter.apply(group.getValue()))
                .collect(joining());
        String omittedNote =
                groups.size() > MAX_BREAKDOWN_LINES ? "\nand " + (groups.size() - MAX_BREAKDOWN_LINES) + " more" : "";
        return groups.isEmpty()
                ? Optional.empty()
                : Optional.of(ReplyPart.createParagraph(title + lines + omittedNote));
    }

    private static String formatStatusCount(List<QuestionUsageAggregate> aggregates, String status) {
        return TextFormatter.formatCount(countQuestions(aggregates.stream()
                .filter(usageAggregate -> usageAggregate.status().equals(status))
                .toList()));
    }

    private static long countQuestions(List<QuestionUsageAggregate> aggregates) {
        return aggregates.stream()
                .mapToLong(QuestionUsageAggregate::questionCount)
                .sum();
    }

    private static ModelUsage sumModelUsage(List<QuestionUsageAggregate> aggregates) {
        return aggregates.stream().map(QuestionUsageAggregate::usage).reduce(ModelUsage.NONE, ModelUsage::addUsage);
    }
}
