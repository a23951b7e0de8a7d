package dev.tabletalk.testkit.slack;

/// An uploaded file. It exists from the moment that its upload URL is issued.
final class FakeSlackFile {
    final String id = SlackIdGenerator.generateId("F");
    final String name;
    final int length;
    volatile byte[] bytes = new byte[0];
    volatile boolean completed;

    FakeSlackFile(String name, int length) {
        this.name = name;
        this.length = length;
    }
}
