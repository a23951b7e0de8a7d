/// The audit log and the usage figures that are aggregated from it. Thread-safe.
package dev.tabletalk.bot.service.audit;
