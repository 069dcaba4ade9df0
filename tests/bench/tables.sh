# Tables on Redis and PostgreSQL, beside a Colyseus room. See docs/operators/performance.md.
need_node_22
peer=$TOOLS/colyseus
mkdir -p "$peer"
cp tests/bench/colyseus/* "$peer"
npm install --silent --prefix "$peer" >&2
measure_tables tables.py "$peer"
