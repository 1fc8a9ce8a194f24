//! Scenes of a duel: the saved tracks, and the frames of a replay.

use super::track::Track;
use crate::algorithms::duel::{Battle, ENEMY, Field, OWN, Setup, TANK_HALF_SIZE};
use crate::algorithms::geometry::Point;
use crate::kinds::SavedTrial;
use crate::model::scene::{Ink, Scene, Shape};

/// The colour, letter and legend name of the planner's tank and of the enemy. Bullets have their tank's
/// colour.
const TANK_STYLES: [(Ink, char, &str); 2] = [(Ink::Blue, 'T', "tank"), (Ink::Goal, 'E', "enemy")];
const WALL_THICKNESS: f64 = 10.0;
const BARREL_LENGTH: f64 = 40.0;

/// Draws where each trial's tank drove, and where it took damage.
pub fn tracks(setup: &Setup, trials: &[SavedTrial]) -> Scene {
    let mut scene = backdrop(setup.field);
    let mut hits = Vec::new();
    for trial in trials {
        let track = Track::read(&trial.detail);
        let ink = Ink::of(trial.role);
        scene.shapes.push(Shape::Line { points: track.positions, ink });
        scene.add_legend_entry(ink, &trial.name);
        hits.extend(track.hits.into_iter().map(|position| (position, ink)));
    }
    if trials.iter().any(|trial| trial.role != trials[0].role) {
        scene.add_legend_entry(Ink::Shared, "both");
    }
    if !hits.is_empty() {
        scene.caption = "x marks where a tank took damage".into();
    }
    for (position, ink) in hits {
        scene.mark(position, 8.0, ink, 'x');
    }
    for (position, ink, letter, meaning) in [
        (setup.positions[OWN], Ink::Start, 'S', "start"),
        (setup.positions[ENEMY], Ink::Goal, 'E', "enemy's start"),
    ] {
        scene.mark(position, TANK_HALF_SIZE, ink, letter);
        scene.add_legend_entry(ink, meaning);
    }
    scene
}

/// One frame of a replay.
pub fn frame(battle: &Battle) -> Scene {
    let mut scene = backdrop(battle.field);
    for bullet in &battle.bullets {
        let ink = TANK_STYLES[bullet.owner].0;
        scene
            .shapes
            .push(Shape::Line { points: vec![bullet.position - bullet.velocity, bullet.position], ink });
        scene.mark(bullet.position, 4.0, ink, None);
    }

    for ((tank, gun), (ink, letter, name)) in battle.tanks.iter().zip(&battle.guns).zip(TANK_STYLES) {
        let corner = Point::new(TANK_HALF_SIZE, TANK_HALF_SIZE);
        let muzzle = Point::from_angle(gun.heading) * BARREL_LENGTH;
        scene.shapes.push(Shape::Block { min: tank.position - corner, max: tank.position + corner, ink });
        scene.shapes.push(Shape::Line { points: vec![tank.position, tank.position + muzzle], ink });
        scene.mark(tank.position, TANK_HALF_SIZE * 0.7, ink, letter);
        scene.add_legend_entry(ink, name);
    }

    let [own, enemy] = battle.tanks.map(|tank| tank.energy.max(0.0));
    let ending = match battle.winner() {
        Some(OWN) => ", won",
        Some(_) => ", lost",
        None => "",
    };

    let time = battle.time;
    let damage = battle.damage_taken[OWN];
    scene.caption = format!("tick {time}, energy {own:.1} to {enemy:.1}, damage taken {damage:.1}{ending}");
    scene
}

fn backdrop(field: Field) -> Scene {
    let min = Point::default();
    let wall = Point::new(WALL_THICKNESS, WALL_THICKNESS);
    let floor = Shape::Block { min, max: field.size, ink: Ink::Floor };
    Scene { shapes: vec![floor], ..Scene::new(min - wall, field.size + wall) }
}
