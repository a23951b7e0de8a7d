package dev.tabletalk.core.planning;

import java.util.List;

/// The model's own description of its draft. It is displayed with the SQL and never as a finding.
public record ModelQueryPlan(
        List<String> tables, List<String> metrics, List<String> filters, List<String> assumptions) {
    public static final ModelQueryPlan NONE = new ModelQueryPlan(List.of(), List.of(), List.of(), List.of());
}
