package dev.tabletalk.core.semantic.compiler;

/// Ends a compilation early with `result`. It never leaves the package.
final class CompilationAbortedException extends RuntimeException {
    private final transient MetricCompilation result;

    CompilationAbortedException(MetricCompilation result) {
        super(null, null, false, false);
        this.result = result;
    }

    static CompilationAbortedException forInvalidQuery(String cause) {
        return new CompilationAbortedException(new MetricCompilation.InvalidMetricQuery(cause));
    }

    MetricCompilation getResult() {
        return result;
    }
}
