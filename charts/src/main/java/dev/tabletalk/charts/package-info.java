/// Renders a [dev.tabletalk.core.presentation.ChartSpec] as a PNG. [dev.tabletalk.charts.ChartRenderer] is the entry
/// point,
/// and is thread-safe.
///
/// XChart draws the lines, bars and markers. This package measures and positions all text, because XChart drops, clips
/// or overlaps labels that do not fit.
package dev.tabletalk.charts;
