# PokerKit replays our exports of random hands: enough of them that 100,000 are left once its
# departures from the rulebook are set aside. The last line is the tally, as JSON.

need_python
CROUPIER_TEST_POKERKIT_HANDS=${CROUPIER_TEST_POKERKIT_HANDS:-112000} \
  cargo test --locked --quiet -p croupier-phh --test phh -- --ignored pokerkit_pays_the_same |
  grep --only-matching '{"hands".*'
