package dev.tabletalk.core.secrets;

/// A password, key or token.
public record Secret(String plaintext) {
    @Override
    public String toString() {
        return "[secret]";
    }
}
