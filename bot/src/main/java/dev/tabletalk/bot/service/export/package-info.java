/// Writes query results to CSV files that are escaped against formula injection.
package dev.tabletalk.bot.service.export;
