/// Proposes a first semantic model from a schema profile, with today's figure for each entry. Stores
/// nothing. [KnowledgeProposer] is the entry point; an instance serves one request.
package dev.tabletalk.core.proposal;
