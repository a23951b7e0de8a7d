package dev.tabletalk.bot.chat.admin;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.bot.chat.admin.DatabaseCallResult.DatabaseCallFailure;
import dev.tabletalk.bot.chat.admin.DatabaseCallResult.DatabaseCallSuccess;
import dev.tabletalk.bot.chat.admin.DatabaseCallResult.DatabaseCallTimeout;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.DividerPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.AdminDirectory;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.bot.service.workspace.WorkspaceLoader;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/// Renders the Home view: the user's databases with example questions, the sections of other features and, for an
/// admin, the settings.
public final class HomeViewRenderer {
    private static final int MAX_DESCRIBED_DATABASES = 8;
    private static final int MAX_LISTED_DATABASES = 50;
    private static final int MAX_TOPICS = 12;

    private final ChatPlatformRegistry chatPlatformRegistry;
    private final DatabaseAuthorizer databaseAuthorizer;
    private final AdminDirectory adminDirectory;
    private final WorkspaceLoader workspaceLoader;
    private final Map<String, KnowledgeBase> builtInKnowledge;
    private final QueryService queryService;
    private final List<HomeViewSection> sections = new CopyOnWriteArrayList<>();

    public HomeViewRenderer(
            ChatPlatformRegistry chatPlatformRegistry,
            DatabaseAuthorizer databaseAuthorizer,
            AdminDirectory adminDirectory,
            WorkspaceLoader workspaceLoader,
            Map<String, KnowledgeBase> builtInKnowledge,
            QueryService queryService) {
        this.chatPlatformRegistry = chatPlatformRegistry;
        this.databaseAuthorizer = databaseAuthorizer;
        this.adminDirectory = adminDirectory;
        this.workspaceLoader = workspaceLoader;
        this.builtInKnowledge = builtInKnowledge;
        this.queryService = queryService;
    }

    public void addSection(HomeViewSection section) {
        sections.add(section);
    }

    public View renderHomeView(MessageSender sender) {
        Principal principal = chatPlatformRegistry.resolvePrincipal(sender);
        boolean isAdmin = adminDirectory.isAdmin(principal);
        if (isAdmin) {
            adminDirectory.recordAdminContact(principal);
        }
        List<ReplyPart> parts =
                new ArrayList<>(renderDatabaseOverview(databaseAuthorizer.listGrants(principal), isAdmin));
        for (HomeViewSection section : sections) {
            appendSection(parts, section.renderHomeSection(sender, isAdmin));
        }
        if (isAdmin) {
            appendSection(
                    parts,
                    AdminHomeRenderer.renderSettingsSummary(workspaceLoader.loadWorkspace(sender.getWorkspaceId())));
        }
        return new View("Tabletalk", parts);
    }

    /// Renders only the first section, the only one that is suitable for a channel.
    List<ReplyPart> renderHelp(MessageSender sender) {
        return renderDatabaseOverview(
                databaseAuthorizer.listGrants(chatPlatformRegistry.resolvePrincipal(sender)), false);
    }

    private List<ReplyPart> renderDatabaseOverview(List<DatabaseGrant> grants, boolean isAdmin) {
        List<ReplyPart> parts = new ArrayList<>(List.of(ReplyPart.createHeading("Ask about your data")));
        if (grants.isEmpty()) {
            parts.add(ReplyPart.createParagraph("You have no database to ask about yet. "
                    + (isAdmin
                            ? "Add one below, or give yourself access to one."
                            : "An admin of this workspace can give you access.")));
            return parts;
        }
        parts.add(ReplyPart.createParagraph("Write to me, or mention me in a channel, with a question in plain words. "
                + "Reply to an answer to follow it up. Every answer says how it was counted."));

        // All schema loads start before any is joined, so the delays of slow databases overlap.
        List<CompletableFuture<ReplyPart>> descriptions = grants.stream()
                .limit(MAX_DESCRIBED_DATABASES)
                .map(grant -> DatabaseCallResult.callAsyncWithTimeout(() -> createExampleGenerator(grant))
                        .thenApply(generator -> describeDatabase(grant, generator)))
                .toList();
        descriptions.forEach(description -> parts.add(description.join()));

        List<String> remainingNames = grants.stream()
                .skip(MAX_DESCRIBED_DATABASES)
                .map(DatabaseGrant::getDatabaseName)
                .toList();
        if (!remainingNames.isEmpty()) {
            parts.add(ReplyPart.createNote(
                    "You can also ask about " + TextFormatter.formatList(remainingNames, MAX_LISTED_DATABASES) + "."));
        }
        parts.add(ReplyPart.createNote("Say \"start over\" to leave earlier questions behind."
                + (grants.size() > 1
                        ? " To pick a database, start with its name: \""
                                + grants.getFirst().getDatabaseName() + ": how many…\"."
                        : "")));
        return parts;
    }

    private ExampleQuestionGenerator createExampleGenerator(DatabaseGrant grant) {
        return new ExampleQuestionGenerator(
                grant.getQueryEngine().getSchema(),
                builtInKnowledge.getOrDefault(grant.getDatabaseId(), KnowledgeBase.NONE),
                queryService.suggestMetricQuestions(grant, ExampleQuestionGenerator.MAX_QUESTIONS));
    }

    private static ReplyPart describeDatabase(
            DatabaseGrant grant, DatabaseCallResult<ExampleQuestionGenerator> generatorResult) {
        String name = grant.getDatabaseName();
        return ReplyPart.createParagraph(
                switch (generatorResult) {
                    case DatabaseCallSuccess<ExampleQuestionGenerator>(
                            ExampleQuestionGenerator exampleQuestionGenerator) ->
                        exampleQuestionGenerator.listTopics().isEmpty()
                                ? name + " has no tables that I may read."
                                : name + " holds "
                                        + TextFormatter.formatList(exampleQuestionGenerator.listTopics(), MAX_TOPICS)
                                        + ". For example:"
                                        + exampleQuestionGenerator.generateQuestions().stream()
                                                .map(question -> "\n• " + question)
                                                .collect(joining());
                    case DatabaseCallTimeout<ExampleQuestionGenerator> _ ->
                        name + ": I am still reading what it holds.";
                    case DatabaseCallFailure<ExampleQuestionGenerator> _ -> name + " cannot be reached just now.";
                });
    }

    private static void appendSection(List<ReplyPart> parts, List<ReplyPart> section) {
        if (!section.isEmpty()) {
            parts.add(new DividerPart());
            parts.addAll(section);
        }
    }
}
