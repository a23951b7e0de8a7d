"""Times sqlglot's parse, qualify and generate. SqlGuardBenchmark sends a request on stdin and reads the timings from stdout."""

import json
import logging
import statistics
import sys
import time

import sqlglot
import sqlglot.parser
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.qualify import qualify
from sqlglot.schema import MappingSchema


def measure_nanos(sql: str, schema: MappingSchema) -> int:
    start = time.perf_counter_ns()
    tree = sqlglot.parse_one(sql, dialect="postgres")
    qualify(tree, dialect="postgres", db="public", schema=schema).sql(dialect="postgres", copy=False)
    return time.perf_counter_ns() - start


def main() -> None:
    logging.disable(logging.WARNING)
    request = json.load(sys.stdin.buffer)
    schema = MappingSchema(request["schema"], dialect="postgres", normalize=False)
    medians: dict[str, int] = {}
    for sql in request["statements"]:
        try:
            measure_nanos(sql, schema)  # warm-up run
        except SqlglotError:
            continue
        medians[sql] = statistics.median_low(measure_nanos(sql, schema) for _ in range(request["rounds"]))
    compiled = not str(sqlglot.parser.__file__).endswith(".py")
    json.dump({"version": sqlglot.__version__, "compiled": compiled, "nanos": medians}, sys.stdout)


main()
