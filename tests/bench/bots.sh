# The poker bots: who beats whom, how far they can be exploited, agreement with Pluribus, the time of
# a turn, and a million states with no illegal action. It fails if a match is not won by more than its
# interval. See docs/games/bots.md.

build_dist
cargo build --locked --profile dist --quiet -p croupier-bots --example bot_speed
hands=${CROUPIER_TEST_HANDS:-../shared/hands}/pluribus.phhs

lost=
for players in master,{expert,beginner} {master,expert},{random,caller,raiser,shover,min-raiser,stabber,regular} \
  regular,beginner; do
  for seats in 2 6; do
    case $players/$seats in
      master,expert/6) count=240000 ;;
      *,expert/* | *,regular/*) count=60000 ;;
      *) count=6000 ;;
    esac
    read -r _ rate interval _ < <("$DIST/croupier" arena holdem --players "$players" \
      --seats $seats --hands "$count" --seed 1 | sed -n 4p)
    printf '%-20s %d seats %7d hands %9s %s bb/100\n' "$players" $seats "$count" "$rate" "$interval"
    awk "BEGIN { exit !($rate > ${interval#±}) }" || lost+=" $players/$seats"
  done
done
"$DIST/croupier" arena holdem --players expert --seats 6 --hands 30000 --seed 1

exploit() { "$DIST/croupier" arena exploit --seed 1 --bot "$@"; }
exploit master --hands 20000
exploit master --hands 6000 --probes 1326
exploit expert --hands 4000
for baseline in random caller raiser shover min-raiser stabber; do
  exploit $baseline --hands 2000
done

if [[ -f $hands ]]; then
  # The charts and the master were tuned on the first 4,061 hands.
  for bot in expert master; do
    "$DIST/croupier" arena agree "$hands" --player Pluribus --bot $bot --skip 4061
  done
else
  echo "skipped the comparison with Pluribus: $hands is absent"
fi
"$DIST/examples/bot_speed"
[[ -z $lost ]] || fail "not clearly won:$lost"
