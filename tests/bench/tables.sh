# Tables on Redis and PostgreSQL, beside a Colyseus room. See docs/performance.md.
need_node_22
peer=$TOOLS/colyseus
mkdir -p "$peer"
cp tests/bench/colyseus/* "$peer"
npm install --silent --prefix "$peer" >&2
cargo build --locked --workspace --release --bins --test faults
start_postgres
start_redis
ulimit -n "$(ulimit -Hn)"
python3 tests/bench/tables.py target/release "$peer" "$REDIS_PID" "$(head -n 1 "$SCRATCH/postgres/postmaster.pid")"
