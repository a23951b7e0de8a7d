package dev.tabletalk.bot.adapter.slack.web;

import com.slack.api.methods.MethodsClient;
import com.slack.api.methods.SlackApiException;
import java.io.IOException;

/// One call of a Web API method through Slack's SDK.
@FunctionalInterface
public interface SlackMethodCall<T> {
    T callWebApiMethod(MethodsClient methods) throws IOException, SlackApiException;
}
