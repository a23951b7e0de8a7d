/// The chat screens for definitions, feedback, verified answers and corrections. [AnswerFeedbackHandler] records
/// feedback, and [KnowledgeAuthorizer] is the entry point to every command and screen. Thread-safe.
package dev.tabletalk.bot.chat.knowledge;
