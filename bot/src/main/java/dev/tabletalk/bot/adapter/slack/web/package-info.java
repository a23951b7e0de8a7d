/// Calls Slack through its SDK, retries failed calls, and looks up the token of each workspace. All classes are
/// thread-safe.
package dev.tabletalk.bot.adapter.slack.web;
