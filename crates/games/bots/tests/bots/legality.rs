//! No bot makes an illegal move. `tests/run bench bots` checks a million states.

#[test]
fn random_states_bring_no_illegal_action() {
    crate::random_states::check_states(0, 10_000);
}
