/// Converts a question to an [dev.tabletalk.core.engine.Outcome]. [dev.tabletalk.core.engine.QueryEngine] is the entry
/// point, and
/// each subpackage is one pipeline stage. Has no dependency on chat, HTTP serving or persistent state.
package dev.tabletalk.core.engine;
