package dev.tabletalk.bot.service.identity;

/// Where a request came from, which is also where its response goes by default.
public sealed interface RequestOrigin permits ConversationAddress, RequestOrigin.NonChatOrigin {
    /// Returns the value of the audit log's `channel` column.
    String channel();

    /// An origin that has no conversation to post in.
    enum NonChatOrigin implements RequestOrigin {
        API("api"),
        TERMINAL("terminal"),
        BACKGROUND_TASK("");

        private final String channel;

        NonChatOrigin(String channel) {
            this.channel = channel;
        }

        @Override
        public String channel() {
            return channel;
        }
    }
}
