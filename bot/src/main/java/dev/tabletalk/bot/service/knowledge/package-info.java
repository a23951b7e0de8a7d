/// Each database's knowledge: the operator's file merged with the workspace's own
/// entries. [KnowledgeService] is the entry point. Thread-safe.
package dev.tabletalk.bot.service.knowledge;
