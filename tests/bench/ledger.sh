# Batched transfers beside pgbench's one-statement transactions, on one PostgreSQL with fsync on.

cargo build --locked --release --quiet --workspace --bins
start_postgres -c shared_buffers=1GB -c max_wal_size=4GB
"${CARGO_TARGET_DIR:-target}/release/croupier-bench-postgres" ledger "$@"
