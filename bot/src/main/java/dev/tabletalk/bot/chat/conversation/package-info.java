/// Turns an incoming message into a posted reply. [ChatMessageHandler] handles each message, all outcomes are posted
/// through [ChatOutcomePublisher], and buttons load earlier turns through [TurnAuthorizer]. Thread-safe.
package dev.tabletalk.bot.chat.conversation;
