package dev.tabletalk.core.query.checks;

import java.util.List;

/// The output of the checks for one result.
///
/// @param caveats in descending order of severity
/// @param dateRanges the evaluated ranges of the query's date filters
public record ResultCheckReport(
        List<Caveat> caveats, List<FilterDateRange> dateRanges, ResultTimeCoverage timeCoverage) {
    public ResultCheckReport(List<Caveat> caveats) {
        this(caveats, List.of(), ResultTimeCoverage.UNBOUNDED);
    }

    public ResultCheckReport withCaveats(List<Caveat> allCaveats) {
        return new ResultCheckReport(allCaveats, dateRanges, timeCoverage);
    }

    public boolean hasCaveat(CaveatCode code) {
        return caveats.stream().anyMatch(caveat -> caveat.code() == code);
    }
}
