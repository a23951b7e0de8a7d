package dev.tabletalk.bot.adapter.slack.incoming;

import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Generates deduplication ids for commands and clicks, which have no id in Slack's payload.
final class SlackDeliveryIdGenerator {
    private SlackDeliveryIdGenerator() {}

    /// Returns an id that is stable across redeliveries. It includes a hash of `payloadFields` to distinguish
    /// requests that share a `triggerId`. Returns a random id if `triggerId` is null.
    static String generateDeliveryId(@Nullable String triggerId, @Nullable String... payloadFields) {
        return triggerId == null
                ? UUID.randomUUID().toString()
                : triggerId + "/" + Integer.toHexString(Arrays.hashCode(payloadFields));
    }
}
