/// Calls language models and maps each failure to an outage with an actionable message. Has no dependency on SQL.
package dev.tabletalk.core.llm;
