/// Translates between Microsoft Teams and the platform-neutral chat features. [TeamsAdapter] is the entry point. Only
/// this package and its subpackages use the retired Bot Framework SDK.
package dev.tabletalk.bot.adapter.teams;
