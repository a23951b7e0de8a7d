/// The operator's settings: loaded once from a TOML file and environment variables, validated, and immutable
/// afterwards.
package dev.tabletalk.bot.service.config;
