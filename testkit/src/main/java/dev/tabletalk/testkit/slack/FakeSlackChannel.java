package dev.tabletalk.testkit.slack;

import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// A channel, or a direct chat between a user and the bot.
final class FakeSlackChannel {
    final String id;
    final String name;
    final Set<String> members = ConcurrentHashMap.newKeySet();
    volatile boolean sharedExternally;

    FakeSlackChannel(String id, String name, Collection<String> members) {
        this.id = id;
        this.name = name;
        this.members.addAll(members);
    }

    boolean isDirect() {
        return id.startsWith("D");
    }
}
