# Starts throwaway servers on free loopback ports, and stops them when the script ends.

make_scratch() {
  SCRATCH=$(mktemp -d "${TMPDIR:-/tmp}/croupier-tests.XXXXXX")
  chmod 755 "$SCRATCH"
}
make_scratch
REDIS_PID=
SERVER_PIDS=()

# Where there is room, has the tests keep their databases in memory. No test cuts the power, and
# suites that run side by side would otherwise wait seconds for each other's writes to reach the disk.
keep_files_in_memory() {
  local free_kb
  free_kb=$(df -Pk /dev/shm 2>/dev/null | awk 'NR == 2 { print $4 }') || true
  [[ -z ${TMPDIR:-} && ${free_kb:-0} -gt 3000000 ]] || return 0
  export TMPDIR=/dev/shm
  rm -rf "$SCRATCH"
  make_scratch
}

# Stops the processes in SERVER_PIDS, in order.
stop_background_servers() {
  local pid
  for pid in ${SERVER_PIDS[@]+"${SERVER_PIDS[@]}"}; do
    kill "$pid" 2>/dev/null && wait "$pid" || true
  done
  SERVER_PIDS=()
}

# Stops Redis and PostgreSQL and removes their data, so that a later suite can start its own.
stop_stores() {
  if [[ -n $REDIS_PID ]]; then
    kill "$REDIS_PID" && wait "$REDIS_PID" || true
  fi
  REDIS_PID=
  if [[ -f $SCRATCH/postgres/postmaster.pid ]]; then
    as_postgres pg_ctl stop --silent --pgdata "$SCRATCH/postgres" --mode immediate || true
  fi
  rm -rf "$SCRATCH/postgres" "$SCRATCH"/appendonly*
  unset CROUPIER_TEST_DATABASE_URL CROUPIER_TEST_REDIS_URL
}

stop_servers() {
  stop_background_servers
  stop_stores
  rm -rf "$SCRATCH"
}
trap stop_servers EXIT

# A port below the ephemeral range, where no outgoing connection can take it first.
free_port() {
  local port
  while port=$((20000 + RANDOM % 10000)) && (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do :; done
  echo "$port"
}

# PostgreSQL refuses to run as root.
as_postgres() {
  if [[ $EUID == 0 ]]; then
    (cd "$SCRATCH" && setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups "$@")
  else
    "$@"
  fi
}

# Exports CROUPIER_TEST_DATABASE_URL. Arguments are settings, such as `-c shared_buffers=1GB`.
start_postgres() {
  need_postgres
  local data=$SCRATCH/postgres port
  port=$(free_port)
  mkdir "$data"
  [[ $EUID != 0 ]] || chown nobody "$data"
  as_postgres initdb --pgdata "$data" --username croupier --auth trust \
    --encoding UTF8 --no-locale --no-sync >/dev/null
  as_postgres pg_ctl start --silent --wait --pgdata "$data" --log "$data/log" \
    --options "-h 127.0.0.1 -p $port -k '' -c max_connections=300 $*" ||
    fail "PostgreSQL did not start: $(cat "$data/log")"
  export CROUPIER_TEST_DATABASE_URL=postgres://croupier@127.0.0.1:$port/postgres
}

# Exports CROUPIER_TEST_REDIS_URL.
start_redis() {
  need_redis
  local port
  port=$(free_port)
  redis-server --bind 127.0.0.1 --port "$port" --dir "$SCRATCH" --save '' \
    --appendonly yes --logfile "$SCRATCH/redis.log" &
  REDIS_PID=$!
  until [[ $(redis-cli -p "$port" ping 2>/dev/null) == PONG ]]; do
    kill -0 "$REDIS_PID" 2>/dev/null || fail "Redis did not start: $(cat "$SCRATCH/redis.log")"
    sleep 0.05
  done
  export CROUPIER_TEST_REDIS_URL=redis://127.0.0.1:$port
}
