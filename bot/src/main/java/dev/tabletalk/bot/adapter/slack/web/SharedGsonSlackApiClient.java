package dev.tabletalk.bot.adapter.slack.web;

import com.slack.api.Slack;
import com.slack.api.methods.SlackApiTextResponse;
import com.slack.api.methods.impl.MethodsClientImpl;
import java.io.IOException;
import okhttp3.FormBody;
import org.jspecify.annotations.Nullable;

/// The SDK's Web API client, with [SlackResponseParser] as its parser. The SDK's own parser builds a new `Gson`
/// for each response, which takes milliseconds, and drops the error details of `chat.update`.
final class SharedGsonSlackApiClient extends MethodsClientImpl {
    SharedGsonSlackApiClient(Slack sdk, @Nullable String token) {
        super(sdk.getHttpClient(), token);
        super.setEndpointUrlPrefix(sdk.getConfig().getMethodsEndpointUrlPrefix());
    }

    @Override
    protected <T extends SlackApiTextResponse> T postFormWithTokenAndParseResponse(
            FormBody.Builder form, String methodName, String token, Class<T> responseType) throws IOException {
        return SlackResponseParser.parseApiResponse(runPostFormWithToken(form, methodName, token), responseType);
    }

    @Override
    protected <T extends SlackApiTextResponse> T postFormWithAuthorizationHeaderAndParseResponse(
            FormBody.Builder form, String url, String authorizationHeader, Class<T> responseType) throws IOException {
        return SlackResponseParser.parseApiResponse(
                getSlackHttpClient().postFormWithAuthorizationHeader(url, authorizationHeader, form.build()),
                responseType);
    }
}
