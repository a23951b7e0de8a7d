package dev.tabletalk.bot.adapter.slack.web;

import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.core.secrets.Secret;

/// The app's installation in one Slack workspace.
///
/// @param enterpriseId the workspace's Enterprise Grid id, or empty
public record SlackInstallation(WorkspaceId workspace, String botUser, String enterpriseId, Secret token) {}
