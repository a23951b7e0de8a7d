package dev.tabletalk.core.query.checks;

import java.util.Optional;

/// A warning that a result may be wrong or incomplete.
///
/// @param message the text for a reader who does not know SQL; may quote stored values
/// @param repair the repair hint for the model, present if the result is probably wrong; contains no stored values
/// @param alternative the other reading of the question, if the data allows two
public record Caveat(
        CaveatCode code, String message, Optional<String> repair, Optional<AlternativeReading> alternative) {
    /// Another reading of the question, which a reply offers as a button.
    ///
    /// @param label the button's text, such as "Without cancelled bookings"
    /// @param sql the query for that reading
    public record AlternativeReading(String label, String sql) {}

    public Caveat(CaveatCode code, String message, Optional<String> repair) {
        this(code, message, repair, Optional.empty());
    }

    public static Caveat createInformationalCaveat(CaveatCode code, String message) {
        return new Caveat(code, message, Optional.empty());
    }

    public static Caveat createRepairableCaveat(CaveatCode code, String message, String repair) {
        return new Caveat(code, message, Optional.of(repair));
    }
}
