# Spins beside pgbench's one-statement transactions, on one PostgreSQL with fsync on.

build_dist
start_postgres -c shared_buffers=1GB -c max_wal_size=4GB
"$DIST/croupier-bench-postgres" slots "$@"
