/// The trace of one question: timed steps, draft attempts and token usage.
package dev.tabletalk.core.trace;
