package dev.tabletalk.core.sql.analyzer;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Computes a value on the first call and returns the same value afterwards. Thread-safe.
final class MemoizedSupplier<T> implements Supplier<T> {
    private final Supplier<T> delegate;
    private @Nullable T value;

    MemoizedSupplier(Supplier<T> delegate) {
        this.delegate = delegate;
    }

    @Override
    public synchronized T get() {
        if (value == null) {
            value = delegate.get();
        }
        return value;
    }
}
