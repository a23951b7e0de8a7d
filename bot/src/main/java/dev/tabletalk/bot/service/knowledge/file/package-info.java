/// Parses and serializes knowledge files, and reloads the operator's when they change.
package dev.tabletalk.bot.service.knowledge.file;
