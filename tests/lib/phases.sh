# shellcheck shell=bash
# Runs parts of tests/run side by side, and times them.
#
# A phase is a tests/run of its own, so it has its own scratch directory and servers. A lane is a
# list of phases that run one after another.

LANES=()

# phase "SUITE ARGS...": prints the phase's output under its name, and records how it went.
phase() {
  local words line started=$SECONDS outcome=ok TIMEFORMAT='%0U %0S' user system
  read -ra words <<<"$1"
  {
    time tests/run "${words[@]}" 2>&1 | while IFS= read -r line || [[ -n $line ]]; do
      printf '[%s] %s\n' "$1" "$line"
    done || outcome=FAILED
  } 2>"$SCRATCH/time of $1"
  read -r user system <"$SCRATCH/time of $1"
  printf '%-6s %4d s, from %4d s, %4d s of CPU  %s\n' \
    "$outcome" $((SECONDS - started)) "$started" $((user + system)) "$1" >>"$SCRATCH/phases"
}

# start_lane PHASE...: each lane is a process group, so that it can be stopped whole.
start_lane() {
  set -m
  (for name; do phase "$name"; done) </dev/null &
  set +m
  LANES+=($!)
}

# Waits for every lane, and fails if any phase has failed.
finish_lanes() {
  local lane
  for lane in "${LANES[@]}"; do
    wait "$lane"
  done
  LANES=()
  ! grep -q ^FAILED "$SCRATCH/phases" || fail "a phase failed; its lines above start with its name"
}

# Stops what is still running, and prints each phase's time.
end_phases() {
  local lane
  for lane in ${LANES[@]+"${LANES[@]}"}; do
    # A fault scenario may have paused a process, which must wake to be stopped.
    { kill -TERM -- "-$lane" && kill -CONT -- "-$lane"; } 2>/dev/null || true
  done
  echo
  cat "$SCRATCH/phases" 2>/dev/null || true
  printf '%-6s %4d s\n' total "$SECONDS"
}
