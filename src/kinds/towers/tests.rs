use super::*;
use crate::algorithms::params::Whole;
use crate::algorithms::towers::{Level, Move};
use crate::model::scene::{Ink, Shape};
use crate::model::trial::Role;

fn five() -> Towers {
    Towers { board: Side::of(5) }
}

fn judged(moves: Vec<Move>, score: u32) -> Result<Outcome, String> {
    let solution = Solution { moves, score, evaluations: 1 };
    five().judge(&Planner::Random(Default::default()), &(), solution).map_err(|why| why.to_string())
}

fn moves(text: &str) -> Vec<Move> {
    notation::read(&Board::empty(five().board), text)
}

/// The ink and the digit of every tower in a scene.
fn towers(scene: &Scene) -> Vec<(Ink, char)> {
    let tower = |shape: &Shape| match *shape {
        Shape::Marker { ink, letter, .. } => Some((ink, letter?)),
        _ => None,
    };
    scene.shapes.iter().filter_map(tower).collect()
}

#[test]
fn the_score_is_that_of_the_moves_played_by_the_rules() {
    let text = "0:0=1 1:0=2 0:1=1 0:0=3";
    assert_eq!(
        judged(moves(text), 6),
        Ok(Outcome::new(Status::Ok, text.into()).with(&SCORE, 6.0).with(&MOVES, 4.0).with(&EVALUATIONS, 1.0))
    );
}

#[test]
fn an_illegal_move_is_an_error() {
    assert_eq!(judged(moves("0:0=1 1:0=3"), 4).unwrap_err(), "move 2 (1:0=3) breaks the rules");
    assert!(judged(vec![Move { cell: 25, level: Level::Blue }], 1).is_err(), "that is off the board");
}

#[test]
fn a_false_score_is_an_error() {
    let why = judged(moves("0:0=1"), 81).unwrap_err();
    assert_eq!(why, "the planner claims a score of 81, but its moves reach 1");
}

#[test]
fn a_replay_builds_the_saved_board_move_by_move_in_four_colours() {
    let planner = Planner::Anneal(anneal::Params { steps: Whole::of(2000), ..Default::default() });
    let saved = five().judge(&planner, &(), five().plan(&planner, Call::new(7), None)).unwrap();
    let replay = five().replay(&planner, &(), Call::new(7)).unwrap();
    assert_eq!(
        (&replay.detail, replay.frames.len() as f64),
        (&saved.detail, saved.reading(&MOVES).unwrap() + 1.0)
    );
    assert_eq!(
        (replay.curves[0].values.first(), replay.curves[0].values.last()),
        (Some(&0.0), saved.reading(&SCORE).as_ref())
    );

    let shown = SavedTrial { role: Role::Contender, name: "anneal".into(), detail: saved.detail };
    let mut last = towers(replay.frames.last().unwrap());
    assert_eq!(towers(&five().scene(&(), &[shown])), last);
    last.sort();
    last.dedup();
    assert_eq!(last, [(Ink::Blue, '1'), (Ink::Red, '2'), (Ink::Green, '3'), (Ink::Yellow, '4')]);
}

#[test]
fn a_damaged_move_list_is_drawn_as_far_as_it_makes_sense() {
    for damage in ["9:0=1", "1:1=0", "1:1=5", "1:1=4", "towers"] {
        let shown =
            SavedTrial { role: Role::Baseline, name: "a".into(), detail: format!("0:0=1 {damage} 2:2=1") };
        assert_eq!(towers(&five().scene(&(), &[shown])), [(Ink::Blue, '1')]);
    }
}

#[test]
fn a_frozen_board_is_read_back_to_the_same_bytes() {
    let file = maps::json::to_map_file(&five());
    assert_eq!(maps::json::to_map_file(&Towers::open(&file, NoSettings {}).unwrap()).text, file.text);
}

#[test]
fn a_population_of_nothing_but_elites_is_refused() {
    let params = ga::Params { population: Whole::of(2), ..Default::default() };
    assert!(check_elites(&params).unwrap_err().to_string().starts_with("elites: 2 elites leave no room"));
}
