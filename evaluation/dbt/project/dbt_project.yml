name: retail
profile: retail
flags:
  send_anonymous_usage_stats: false
models:
  retail:
    +materialized: table
    raw: {+schema: raw}
    staging: {+schema: staging, +materialized: view}
