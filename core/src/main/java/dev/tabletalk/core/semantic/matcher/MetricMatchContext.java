package dev.tabletalk.core.semantic.matcher;

import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.text.period.PeriodCalendar;
import java.util.Optional;

/// What a question's meaning depends on, apart from the catalog.
///
/// @param knowledge supplies the prose definitions, which may redefine a word
/// @param previous the query of the thread's last turn, or empty if that was not a metric answer
public record MetricMatchContext(PeriodCalendar calendar, KnowledgeBase knowledge, Optional<MetricQuery> previous) {}
