package dev.tabletalk.bot.app.doctor;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.error.OutageException;
import java.util.function.Supplier;

/// The result of checking one component.
///
/// @param detail a description of what works, or the cause of the failure and its fix
public record DiagnosticResult(String component, DiagnosticStatus status, String detail) {
    public enum DiagnosticStatus {
        OK,
        /// The component is not configured, which may be intentional.
        OFF,
        FAULT
    }

    /// Runs `check`, which returns a description of what works or throws an exception whose message is written for
    /// the operator.
    static DiagnosticResult runCheck(String component, Supplier<String> check) {
        try {
            return new DiagnosticResult(component, DiagnosticStatus.OK, check.get());
        } catch (OperatorConfigurationException | OutageException exception) {
            return new DiagnosticResult(component, DiagnosticStatus.FAULT, String.valueOf(exception.getMessage()));
        } catch (RuntimeException unexpected) {
            return new DiagnosticResult(
                    component,
                    DiagnosticStatus.FAULT,
                    "The check threw an unexpected exception (%s)."
                            .formatted(unexpected.getClass().getName()));
        }
    }
}
