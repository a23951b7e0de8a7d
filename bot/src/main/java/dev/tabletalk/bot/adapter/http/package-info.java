/// The HTTP API. It only translates JSON requests to `QueryService` calls and their results to JSON.
package dev.tabletalk.bot.adapter.http;
