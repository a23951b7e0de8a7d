package dev.tabletalk.core.query.checks;

import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs checks and collects their caveats. A check that throws, or that reports nothing after a failed
/// probe, has not ruled its fault out, so the fault is named in a `NOT_CHECKED` caveat.
public final class CaveatCollector {
    private static final Logger LOG = LoggerFactory.getLogger(CaveatCollector.class);

    private final ProbeQueryRunner probeQueryRunner;
    private final List<Caveat> caveats = new ArrayList<>();
    private final Set<String> uncheckedFaults = new LinkedHashSet<>();

    public CaveatCollector(ProbeQueryRunner probeQueryRunner) {
        this.probeQueryRunner = probeQueryRunner;
    }

    /// Runs one check and adds its caveats.
    ///
    /// @param fault what the check looks for, to complete "I could not finish checking for"
    public void runCheck(String fault, Supplier<Stream<Caveat>> check) {
        int failureCount = probeQueryRunner.getFailureCount();
        boolean faultReported =
                caveats.addAll(runSafely(fault, () -> check.get().toList(), List.of()));
        if (!faultReported && probeQueryRunner.getFailureCount() > failureCount) {
            addUncheckedFault(fault);
        }
    }

    /// Computes a value on which the checks for `fault` depend. Returns `fallback` if `step` throws.
    public <T> T runStep(String fault, Supplier<T> step, T fallback) {
        int failureCount = probeQueryRunner.getFailureCount();
        T value = runSafely(fault, step, fallback);
        if (probeQueryRunner.getFailureCount() > failureCount) {
            addUncheckedFault(fault);
        }
        return value;
    }

    public void addUncheckedFault(String fault) {
        uncheckedFaults.add(fault);
    }

    private <T> T runSafely(String fault, Supplier<T> step, T fallback) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            LOG.warn("The check for {} failed", fault, e);
            addUncheckedFault(fault);
            return fallback;
        }
    }

    public List<Caveat> listCaveats() {
        if (uncheckedFaults.isEmpty()) {
            return List.copyOf(caveats);
        }
        Caveat notChecked = Caveat.createInformationalCaveat(
                CaveatCode.NOT_CHECKED,
                "I could not finish checking for " + TextFormatter.formatList(List.copyOf(uncheckedFaults)) + ".");
        return Stream.concat(caveats.stream(), Stream.of(notChecked)).toList();
    }
}
