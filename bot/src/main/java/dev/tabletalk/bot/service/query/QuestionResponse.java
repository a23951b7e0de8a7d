package dev.tabletalk.bot.service.query;

import dev.tabletalk.core.engine.Outcome;
import java.time.ZonedDateTime;

/// The outcome of a [QuestionRequest].
///
/// @param askedAt the time that relative dates were bound to, in the principal's time zone
/// @param followUp whether the question was interpreted with earlier turns as context
public record QuestionResponse(Outcome outcome, ZonedDateTime askedAt, boolean followUp) {}
