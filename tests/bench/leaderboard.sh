# Latency of leaderboard pages and of "around me", at 100,000 and at 1,000,000 players.

build_dist
start_postgres -c shared_buffers=1GB -c max_wal_size=4GB
"$DIST/croupier-bench-postgres" leaderboard "$@"
