/// The use cases that all interfaces share. Each feature package owns its types and its SQL, and none depends
/// on chat or an adapter.
package dev.tabletalk.bot.service;
