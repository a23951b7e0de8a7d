"""Builds the dbt project and records MetricFlow's rows and compile times for seeded queries.

Usage: record_metricflow.py OUTPUT_DIRECTORY [SEED]. PGHOST, PGPORT, PGUSER, PGPASSWORD and PGDATABASE name an empty database.
"""

import json
import logging
import os
import random
import shutil
import statistics
import sys
import tempfile
import time
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime, timedelta
from pathlib import Path

from dbt.cli.main import dbtRunner
from dbt_metricflow.cli.dbt_connectors.adapter_backed_client import AdapterBackedSqlClient
from dbt_metricflow.cli.dbt_connectors.dbt_config_accessor import dbtArtifacts, dbtProjectMetadata
from metricflow.engine.metricflow_engine import MetricFlowEngine, MetricFlowQueryRequest
from metricflow_semantics.model.semantic_manifest_lookup import SemanticManifestLookup

QUERY_COUNT = 300
TIMING_ROUNDS = 3
ADDITIVE_ORDER_METRICS = ["revenue", "gross_revenue", "order_count", "discounted_orders", "large_orders", "buyers"]
SIMPLE_METRICS = ADDITIVE_ORDER_METRICS + (
    "discount discount_or_one average_total largest_total smallest_total median_total p90_total units refunds filled_refunds "
    "company_revenue european_revenue referred_revenue frequent_orders guest_orders recent_revenue early_customer_orders "
    "premium_units new_customers closing_balance opening_balance latest_balance company_balance"
).split()
FORMULA_METRICS = (
    "average_order_value refund_rate web_share store_units_per_order net_revenue filled_net_revenue web_net_revenue "
    "refunds_or_discount units_per_order"
).split()
OFFSET_METRICS = ["revenue_growth", "weekly_order_change", "previous_year_order_value", "balance_change", "lifetime_revenue_change"]
CUMULATIVE_METRICS = ["lifetime_revenue", "lifetime_units", "weekly_buyers", "trailing_month_refunds", "month_to_date_orders"]
FIRST_DAY_METRICS = {"lifetime_units", "weekly_buyers"}
VALUES_BY_DIMENSION = {
    "order_id__channel": ["web", "store", "phone"],
    "order_id__status": ["completed", "shipped", "cancelled"],
    "customer__segment": ["consumer", "business", "enterprise"],
    "customer__status": ["active", "closed"],
    "customer__is_company": ["true", "false"],
    "customer__loyalty": ["frequent", "occasional"],
    "referrer__referrer_segment": ["consumer", "business"],
    "country__continent": ["europe", "asia", "america"],
    "country__country_name": ["france", "japan", "brazil", "nauru"],
    "product__category": ["books", "games", "tools"],
    "product__price_band": ["high", "low"],
    "refund__reason": ["damaged", "late"],
}
NODE_FIELDS = "resource_type name schema alias fqn description test_metadata attached_node column_name".split()

type Row = list[str | None]


@dataclass(frozen=True)
class Filter:
    dimension: str
    values: list[str]
    negated: bool


@dataclass(frozen=True)
class Query:
    """Dimensions have MetricFlow's names. `until` is exclusive, and `order_by` has a "-" prefix if descending."""

    metrics: list[str]
    group_by: list[str]
    grain: str | None
    filters: list[Filter]
    start: date | None
    until: date | None
    order_by: str | None = None
    limit: int | None = None


def truncate_date(day: date, grain: str | None) -> date:
    match grain:
        case "week":
            return day - timedelta(days=day.weekday())
        case "month":
            return day.replace(day=1)
        case "quarter":
            return date(day.year, day.month - (day.month - 1) % 3, 1)
        case "year":
            return date(day.year, 1, 1)
        case _:
            return day


def generate_query(rng: random.Random, engine: MetricFlowEngine) -> Query:
    first_metric = rng.choice(rng.choices([SIMPLE_METRICS, FORMULA_METRICS, OFFSET_METRICS, CUMULATIVE_METRICS], [9, 5, 3, 3])[0])
    needs_grain = first_metric in OFFSET_METRICS + CUMULATIVE_METRICS
    metrics = list(dict.fromkeys([first_metric, *rng.sample(SIMPLE_METRICS + FORMULA_METRICS, rng.choice([0, 0, 1, 2]))]))
    grain = rng.choice(["day", "week", "month", "month", "quarter", "year"]) if needs_grain or rng.random() < 0.45 else None
    # The shortest join path to each dimension is the one that Tabletalk takes.
    available = sorted((dimension.dunder_name for dimension in engine.simple_dimensions_for_metrics(metrics)), key=len)
    paths = [path for name in VALUES_BY_DIMENSION if (path := next((p for p in available if p.endswith(name)), None))]
    group_by = rng.sample(paths, min(len(paths), rng.choice([0, 1] if grain else [0, 1, 1, 2])))
    filters = []
    for path in rng.sample(paths, min(len(paths), rng.choice([0, 0, 1, 2]))):
        values = VALUES_BY_DIMENSION["__".join(path.split("__")[-2:])]
        filters.append(Filter(path, rng.sample(values, rng.randint(1, len(values) - 1)), rng.random() < 0.3))
    start = until = None
    if grain in ("day", "week") or rng.random() < 0.5:
        # MetricFlow widens a period to whole grains, so only whole grains are comparable.
        day_count = {"day": 12, "week": 60, "year": 366}.get(grain or "", rng.randint(95, 250))
        start = truncate_date(date(2023, 12, 1) + timedelta(days=rng.randrange(540)), grain)
        until = truncate_date(start + timedelta(days=day_count), grain)
    query = Query(metrics, group_by, grain, filters, start, until)
    if group_by and not grain and rng.random() < 0.5:
        # These metrics are never NULL alone, so the position of NULL in a descending order does not matter.
        sorts_by_metric = len(metrics) == 1 and first_metric in ADDITIVE_ORDER_METRICS
        return replace(query, order_by="-" + first_metric if sorts_by_metric else group_by[0], limit=rng.randint(1, 5))
    return query


def format_filter(query_filter: Filter) -> str:
    *entity_path, entity, name = query_filter.dimension.split("__")
    value = "{{ " + f"Dimension('{entity}__{name}', entity_path={entity_path})" + " }}"
    condition = f"{value} IN ({', '.join(map(repr, query_filter.values))})"
    return f"({condition}) IS NOT TRUE" if query_filter.negated else condition


def build_request(query: Query) -> MetricFlowQueryRequest:
    keys = ([f"metric_time__{query.grain}"] if query.grain else []) + query.group_by
    return MetricFlowQueryRequest.create(
        metric_names=query.metrics,
        group_by_names=keys,
        where_constraints=[format_filter(query_filter) for query_filter in query.filters],
        time_constraint_start=datetime.fromordinal(query.start.toordinal()) if query.start else None,
        time_constraint_end=datetime.fromordinal(query.until.toordinal() - 1) if query.until else None,
        order_by_names=list(dict.fromkeys(([query.order_by] if query.order_by else []) + keys)),
        limit=query.limit,
    )


def format_cell(value: object) -> str | None:
    match value:
        case None:
            return None
        case datetime():
            return value.date().isoformat()
        case bool() | str():
            return str(value).lower()
        case _:
            return f"{float(str(value)):.12g}"


def query_rows(engine: MetricFlowEngine, query: Query) -> list[Row]:
    request = build_request(query)
    table = engine.query(request).result_df
    assert table is not None
    indexes = [table.column_names.index(name) for name in [*(request.group_by_names or []), *query.metrics]]
    return [[format_cell(row[index]) for index in indexes] for row in table.rows]


def query_boundary_rows(engine: MetricFlowEngine, query: Query) -> list[Row] | None:
    """Returns a cumulative metric's daily rows for the first or last day of each period, keyed by that period."""
    if query.metrics[0] not in CUMULATIVE_METRICS or query.grain == "day":
        return None
    step = timedelta(days=-1 if query.metrics[0] in FIRST_DAY_METRICS else 1)
    rows: list[Row] = []
    for day_text, *cells in query_rows(engine, replace(query, metrics=query.metrics[:1], grain="day")):
        day = date.fromisoformat(str(day_text))
        if (period := truncate_date(day, query.grain)) != truncate_date(day + step, query.grain):
            rows.append([period.isoformat(), *cells])
    return rows


def measure_compile_nanos(engine: MetricFlowEngine, query: Query) -> int:
    request = build_request(query)
    start = time.process_time_ns()
    engine.explain(request)
    return time.process_time_ns() - start


def write_artifacts(target_directory: Path, output_directory: Path) -> None:
    """Writes the manifests without SQL, macros and paths, and a script that recreates the database without dbt."""
    manifest = json.loads((target_directory / "manifest.json").read_text())
    statements = [f"CREATE SCHEMA {name};" for name in ("analytics", "analytics_raw", "analytics_staging")]
    for result in json.loads((target_directory / "run_results.json").read_text())["results"]:
        node = manifest["nodes"][result["unique_id"]]
        if node["resource_type"] != "test" and "customer_plans" not in node["name"]:
            sql = node["compiled_code"].replace(f'"{node["database"]}".', "")
            statements.append(f"CREATE {node['config']['materialized']} {node['schema']}.{node['alias']} AS\n{sql};")
    nodes = {
        node_id: {field: node[field] for field in NODE_FIELDS if field in node}
        | {
            "config": {key: node["config"].get(key) for key in ("enabled", "materialized", "where", "severity", "error_if")},
            "columns": {name: {"name": name, "description": column["description"]} for name, column in node["columns"].items()},
            "depends_on": {"nodes": node["depends_on"]["nodes"]},
        }
        for node_id, node in sorted(manifest["nodes"].items())
    }
    metadata = {key: manifest["metadata"][key] for key in ("dbt_schema_version", "dbt_version")}
    (output_directory / "manifest.json").write_text(json.dumps({"metadata": metadata, "nodes": nodes}) + "\n")
    (output_directory / "database.sql").write_text("\n\n".join(statements) + "\n")
    shutil.copy(target_directory / "semantic_manifest.json", output_directory)


def main() -> None:
    output_directory = Path(sys.argv[1]).resolve()
    rng = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    os.environ["DO_NOT_TRACK"] = "1"
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as work_directory:
        project = shutil.copytree(Path(__file__).parent / "project", Path(work_directory) / "project")
        if not dbtRunner().invoke(["build", "--quiet", "--project-dir", str(project), "--profiles-dir", str(project)]).success:
            sys.exit("dbt build failed.")
        write_artifacts(project / "target", output_directory)
        artifacts = dbtArtifacts.load_from_project_metadata(dbtProjectMetadata.load_from_paths(project, project))
        engine = MetricFlowEngine(SemanticManifestLookup(artifacts.semantic_manifest), AdapterBackedSqlClient(artifacts.adapter))
        queries = [generate_query(rng, engine) for _ in range(QUERY_COUNT)]
        with (output_directory / "cases.jsonl").open("w") as cases:
            for query in queries:
                case = {
                    "query": asdict(query),
                    "shifts_time": query.metrics[0] in OFFSET_METRICS + CUMULATIVE_METRICS,
                    "rows": query_rows(engine, query),
                    "boundary_rows": query_boundary_rows(engine, query),
                }
                print(json.dumps(case, default=str, separators=(",", ":")), file=cases, flush=True)
        nanos = [statistics.median_low(measure_compile_nanos(engine, query) for _ in range(TIMING_ROUNDS)) for query in queries]
        (output_directory / "compile_nanos.json").write_text(json.dumps(nanos))


main()
