# The Hold'em engine beside PokerKit, each on one thread, over the parsed Pluribus hands.

hands=${CROUPIER_TEST_HANDS:-../shared/hands}/pluribus.phhs
[[ -f $hands ]] || fail "$hands is absent: set CROUPIER_TEST_HANDS to a folder with pluribus.phhs"
need_python

ours=$(cargo run --locked --profile dist --quiet -p croupier-phh --example replay_speed -- "$hands")
theirs=$("$CROUPIER_TEST_PYTHON" tests/bench/pokerkit_speed.py "$hands")

if [[ ${1:-} == --json ]]; then
  format='{"hands_per_second": %d, "pokerkit_hands_per_second": %d, "ratio": %d}\n'
else
  format='Croupier  %d hands/s\nPokerKit  %d hands/s\nRatio     %d\n'
fi
# shellcheck disable=SC2059
printf "$format" "$ours" "$theirs" $((ours / theirs))
