/// Recurrence rules for schedules: date arithmetic ([RecurrenceRule]) and natural-language parsing
/// ([RecurrenceRuleParser]). Has no dependency on chat, queries or storage.
package dev.tabletalk.bot.service.schedule.recurrence;
