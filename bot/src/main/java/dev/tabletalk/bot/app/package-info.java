/// The entry point and the composition root: the only package that depends on all the others. It contains no
/// business logic.
package dev.tabletalk.bot.app;
