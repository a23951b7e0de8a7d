package dev.tabletalk.core.semantic.catalog;

import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.text.IdentifierSplitter;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A chain of many-to-one keys that starts at `source`. With no `keys`, it leads to `source` itself.
public record JoinPath(TableName source, List<ForeignKey> keys) {
    public static JoinPath of(TableName source) {
        return new JoinPath(source, List.of());
    }

    public TableName getTarget() {
        return keys.isEmpty() ? source : keys.getLast().target();
    }

    /// Returns the path that consists of the first `keyCount` keys.
    public JoinPath getPrefix(int keyCount) {
        return new JoinPath(source, keys.subList(0, keyCount));
    }

    /// Returns the path that remains after the first `keyCount` keys.
    public JoinPath removePrefix(int keyCount) {
        return new JoinPath(getPrefix(keyCount).getTarget(), keys.subList(keyCount, keys.size()));
    }

    public JoinPath appendKeys(List<ForeignKey> moreKeys) {
        return new JoinPath(
                source, Stream.concat(keys.stream(), moreKeys.stream()).toList());
    }

    /// Returns the text that selects this path in a query, such as `orders.ship_to_id.country_id`.
    public String getId() {
        return source.name()
                + keys.stream()
                        .map(key -> "." + String.join("+", key.columns()))
                        .collect(Collectors.joining());
    }

    /// Returns the keys in words, such as "customer's billing address".
    public String describeKeys() {
        return keys.stream()
                .map(key -> TextFormatter.humanizeIdentifier(getRoleName(key)))
                .collect(Collectors.joining("'s "));
    }

    /// Returns what the target row is to the source row: `ship_to` for the column `ship_to_id`.
    public static String getRoleName(ForeignKey key) {
        List<String> words = IdentifierSplitter.splitIdentifier(key.columns().getLast());
        boolean hasKeySuffix = words.size() > 1 && words.getLast().matches("id|key|code|fk|sk|uuid");
        return String.join("_", hasKeySuffix ? words.subList(0, words.size() - 1) : words);
    }
}
