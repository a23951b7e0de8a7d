/// [QueryService], through which every interface runs questions and SQL. Thread-safe.
package dev.tabletalk.bot.service.query;
