package dev.tabletalk.core.query.checks;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import java.util.Optional;

/// Confirms a suspected fault by running the query as it would be written without the fault.
public final class SoundRewrite {
    private SoundRewrite() {}

    /// Returns `CONFIRMED` if `rewrittenSql` returns other rows than the checked query, ignoring their
    /// order. Costs one probe.
    public static ProbeQueryResult compareResults(CheckContext checkContext, String rewrittenSql) {
        ResultTable result = checkContext.result();
        if (result.truncated()) {
            return checkContext
                    .probeRunner()
                    .probeRowExistence("((%1$s\n) EXCEPT ALL (%2$s\n)) UNION ALL ((%2$s\n) EXCEPT ALL (%1$s\n)) LIMIT 1"
                            .formatted(checkContext.getQuery().getSql(), rewrittenSql));
        }
        return runRewrite(checkContext, rewrittenSql)
                .map(rewritten -> ResultRowNormalizer.countRows(rewritten).equals(ResultRowNormalizer.countRows(result))
                        ? ProbeQueryResult.RULED_OUT
                        : ProbeQueryResult.CONFIRMED)
                .orElse(ProbeQueryResult.UNKNOWN);
    }

    public static boolean changesResult(CheckContext checkContext, String rewrittenSql) {
        return compareResults(checkContext, rewrittenSql) == ProbeQueryResult.CONFIRMED;
    }

    /// Runs `rewrittenSql`. It shares its probe with [#compareResults].
    public static Optional<ResultTable> runRewrite(CheckContext checkContext, String rewrittenSql) {
        return checkContext
                .probeRunner()
                .runProbe(rewrittenSql, checkContext.result().rows().size() + 1);
    }

    public static boolean hasBlankResult(CheckContext checkContext, String rewrittenSql) {
        return runRewrite(checkContext, rewrittenSql)
                .filter(ResultShapeCheck::isBlankResult)
                .isPresent();
    }
}
