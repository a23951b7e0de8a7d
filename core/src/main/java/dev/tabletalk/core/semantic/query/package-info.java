/// Requests for metrics, whether they come from the matcher, the model or the API.
package dev.tabletalk.core.semantic.query;
