//! The two built-in states, and the transitions between them.

use super::{Agent, Game, Machine, State, Target};

impl<G: Game> State<G> {
    /// Goes to the base.
    pub const ADVANCE: Self = Self::new("advance", |agent| agent.approach(Target::Base));

    /// Shoots at the defender from a distance between `min_range` and `max_range`. The agent backs off if the
    /// defender is nearer, and follows if the defender is farther, out of sight or out of the cannon's range.
    pub const ATTACK: Self = Self::new("attack", attack);
}

impl<G: Game> Machine<G> {
    /// The standard machine. An agent advances until it detects the defender, and then attacks until the
    /// defender is gone or beyond `give_up_range`.
    pub fn siege() -> Self {
        Self::new(State::ADVANCE).with(State::ADVANCE, State::ATTACK, detects_defender).with(
            State::ATTACK,
            State::ADVANCE,
            has_lost_defender,
        )
    }
}

fn attack<G: Game>(agent: &mut Agent<G>) {
    let distance = agent.distance_to(Target::Defender);
    let tactics = agent.tactics();
    if !agent.sees(Target::Defender) || distance > tactics.max_range.get() {
        agent.approach(Target::Defender);
    } else if distance < tactics.min_range.get() {
        agent.back_off(Target::Defender);
    } else if !agent.shoot_at(Target::Defender) {
        agent.approach(Target::Defender);
    }
}

fn detects_defender<G: Game>(agent: &Agent<G>) -> bool {
    agent.distance_to(Target::Defender) <= agent.tactics().detect_range.get() && agent.sees(Target::Defender)
}

fn has_lost_defender<G: Game>(agent: &Agent<G>) -> bool {
    agent.distance_to(Target::Defender) > agent.tactics().give_up_range.get()
}
