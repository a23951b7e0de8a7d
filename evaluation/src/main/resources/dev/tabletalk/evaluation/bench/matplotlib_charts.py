"""Draws Tabletalk's chart specifications with matplotlib and prints the timings as JSON.

Arguments: the number of timed rounds, and the specifications as JSON. This uses matplotlib's
fastest configuration: no pyplot, fixed margins with no layout engine, and the default PNG settings.
"""

import io
import json
import statistics
import sys
import time
from datetime import datetime
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

Json = dict[str, Any]

WARM_UP_ROUNDS = 5


def draw_lines(axes: Axes, plot: Json) -> None:
    times: Any = [datetime.fromisoformat(text) for text in plot["times"]]
    for series in plot["series"]:
        axes.plot(times, series["values"], label=series["name"])
    axes.grid(axis="y")
    axes.legend(loc="upper left")


def draw_bars(axes: Axes, plot: Json) -> None:
    bar_container = axes.barh(plot["categories"], plot["series"][0]["values"])
    axes.bar_label(bar_container, fmt="${:,.0f}")
    axes.invert_yaxis()
    axes.set_xticks([])


def draw_grouped_bars(axes: Axes, plot: Json) -> None:
    series_count = len(plot["series"])
    category_indexes = range(len(plot["categories"]))
    for index, series in enumerate(plot["series"]):
        offset = 0.72 * ((index + 0.5) / series_count - 0.5)
        centers = [category_index + offset for category_index in category_indexes]
        bar_container = axes.bar(centers, series["values"], 0.72 / series_count, label=series["name"])
        axes.bar_label(bar_container, fmt="${:,.0f}")
    axes.set_xticks(category_indexes, plot["categories"])
    axes.set_yticks([])
    axes.legend(loc="upper right")


def draw_scatter(axes: Axes, plot: Json) -> None:
    axes.scatter([point["x"] for point in plot["points"]], [point["y"] for point in plot["points"]])
    axes.set(xlabel=plot["x"]["label"], ylabel=plot["y"]["label"])
    axes.grid()


DRAW_FUNCTIONS = {
    "line": draw_lines,
    "bar": draw_bars,
    "grouped_bar": draw_grouped_bars,
    "scatter": draw_scatter,
}


def render_chart(chart: Json) -> bytes:
    figure = Figure(figsize=(10.24, 5.76), dpi=100)
    axes = figure.add_axes((0.18, 0.1, 0.78, 0.8))
    axes.set_title(chart["title"], loc="left")
    DRAW_FUNCTIONS[chart["kind"]](axes, chart["plot"])
    png = io.BytesIO()
    FigureCanvasAgg(figure).print_png(png)
    return png.getvalue()


def measure_chart(chart: Json, rounds: int) -> Json:
    millis = []
    for _ in range(WARM_UP_ROUNDS + rounds):
        start = time.perf_counter()
        png = render_chart(chart)
        millis.append((time.perf_counter() - start) * 1000)
    return {"millis": statistics.median(millis[WARM_UP_ROUNDS:]), "bytes": len(png)}


if __name__ == "__main__":
    print(json.dumps([measure_chart(chart, int(sys.argv[1])) for chart in json.loads(sys.argv[2])]))
