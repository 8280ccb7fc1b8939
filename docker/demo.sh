#!/usr/bin/env bash
# The operator's part of the compose demo.
set -euo pipefail
cluster=(--bootstrap-server broker:9092)
app=(--topic flights --application-id flight-counts)

stayput demo wait "${cluster[@]}"
stayput resize "${cluster[@]}" "${app[@]}" --partitions 6 --execute --report stayput-report.html
stayput demo check "${cluster[@]}"
stayput verify "${cluster[@]}" "${app[@]}"
echo "On the host, the report is docker/stayput-report.html."
