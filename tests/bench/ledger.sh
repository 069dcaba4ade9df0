# Batched transfers beside pgbench's one-statement transactions, on one PostgreSQL with fsync on.

cargo build --locked --release --quiet -p croupier-bench-postgres
start_postgres -c shared_buffers=1GB -c max_wal_size=4GB
cargo run --locked --release --quiet -p croupier-bench-postgres -- ledger "$@"
