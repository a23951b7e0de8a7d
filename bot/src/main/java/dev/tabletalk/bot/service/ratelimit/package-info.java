/// Rate limits for chat, the HTTP API and model calls, counted in the state database. Thread-safe.
package dev.tabletalk.bot.service.ratelimit;
