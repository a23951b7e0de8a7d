/// Builds prompts and parses model replies. All text sent to a model provider is assembled here. Executes no queries.
package dev.tabletalk.core.planning;
