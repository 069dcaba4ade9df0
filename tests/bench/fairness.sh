# shellcheck shell=bash
# A bystander's calls beside ten greedy players, and memory after log-ins.
# CROUPIER_BENCH_BINARIES names a folder of built binaries to use, such as target/debug.
need_postgres
need_redis
binaries=${CROUPIER_BENCH_BINARIES:-}
if [[ -z $binaries ]]; then
  build_dist
  binaries=$DIST
fi
"$binaries/croupier-bench-fairness" --binaries "$binaries" "$@"
