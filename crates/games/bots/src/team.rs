//! Collusion, as a lesson: a team compares its own cards, and keeps only the best in the hand.

use croupier_cards::Holding;
use croupier_holdem::hand::{Action, Position};
use rand::Rng;

use crate::landscape::Landscape;
use crate::{Player, Situation};

impl Player {
    /// Decides as one of a team. `team` holds the cards of its members, and of nobody else.
    pub fn collude(
        &self,
        situation: &Situation,
        team: &[(Position, Holding)],
        rng: &mut (impl Rng + ?Sized),
    ) -> Action {
        let landscape = Landscape::of(situation.board());
        let standing = |position: Position, hole| (landscape.grade(hole), position);
        let own = standing(situation.position, situation.hole);
        let is_in = |position: Position| !situation.story.felt.stakes[position].folded;
        if team
            .iter()
            .any(|&(mate, hole)| is_in(mate) && standing(mate, hole) > own)
        {
            return situation.legal.check_or_fold();
        }
        // The rest of the team will get out of the way, so the best hand plays as if they had.
        let mut story = situation.story.clone();
        for &(mate, _) in team.iter().filter(|(mate, _)| *mate != situation.position) {
            let stake = &mut story.felt.stakes[mate];
            stake.folded |= stake.can_act();
        }
        if story.felt.opponents(situation.position).next().is_none() {
            return situation.raise_to(0.0);
        }
        self.decide(
            &Situation {
                story: &story,
                ..*situation
            },
            rng,
        )
    }
}
