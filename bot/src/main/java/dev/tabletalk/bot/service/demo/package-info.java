/// Loads the demo data of `database/` into an embedded server and persists it between runs.
package dev.tabletalk.bot.service.demo;
