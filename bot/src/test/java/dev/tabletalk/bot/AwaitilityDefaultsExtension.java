package dev.tabletalk.bot;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/// Sets Awaitility's defaults for every test class. The timeout allows for starting a bot process on a busy machine.
public final class AwaitilityDefaultsExtension implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(90));
        Awaitility.setDefaultPollDelay(Duration.ZERO);
        Awaitility.setDefaultPollInterval(Duration.ofMillis(25));
        Awaitility.pollInSameThread();
        Awaitility.doNotCatchUncaughtExceptionsByDefault();
    }
}
