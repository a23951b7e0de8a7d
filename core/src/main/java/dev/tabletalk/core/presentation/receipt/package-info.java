/// Describes a query in plain English, from its resolved syntax tree and never from the model's explanation.
/// [dev.tabletalk.core.presentation.receipt.QueryDescriptionBuilder] is the entry point.
package dev.tabletalk.core.presentation.receipt;
