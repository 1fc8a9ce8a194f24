//! Scenes of a siege: the tracks of saved games, and a replay with the agents coloured by state.

use super::tracks;
use crate::algorithms::siege::battle::{AgentStatus, Battle, Layout, patrol_route};
use crate::algorithms::siege::{AgentId, Engine, Tactics};
use crate::kinds::SavedTrial;
use crate::maps::mesh::MeshMap;
use crate::model::scene::{Decimator, Ink, Replay, Scene, Shape};

/// The radius of the marker for an agent or the defender.
const MARKER_RADIUS: f64 = 0.5;

pub fn saved_tracks(floor: &MeshMap, layout: &Layout, trials: &[SavedTrial]) -> Scene {
    let mut scene = backdrop(floor, layout);
    let mut losses = Vec::new();
    for trial in trials.iter().rev() {
        let ink = Ink::of(trial.role);
        for (points, status) in tracks::read(&trial.detail) {
            if status == AgentStatus::Lost
                && let Some(&at) = points.last()
            {
                losses.push((at, ink));
            }
            scene.shapes.push(Shape::Line { points, ink });
        }
    }
    for (at, ink) in losses {
        scene.mark(at, MARKER_RADIUS, ink, 'x');
    }
    for trial in trials {
        scene.add_legend_entry(Ink::of(trial.role), &trial.name);
    }
    mark_spawns_and_base(&mut scene, layout);
    Scene { caption: "x: an agent was lost here".into(), ..scene }
}

pub fn replay(floor: &MeshMap, battle: Battle, tactics: Option<Tactics>, layout: &Layout) -> Replay {
    let mut background = backdrop(floor, layout);
    mark_spawns_and_base(&mut background, layout);
    let legend =
        [(Ink::Blue, "advance"), (Ink::Red, "attack"), (Ink::Green, "defender"), (Ink::Yellow, "shot")];
    for (ink, meaning) in legend {
        background.add_legend_entry(ink, meaning);
    }
    let mut decimator = Decimator::new();
    let with_damage = |battle: &Battle, scene| (scene, battle.damage_dealt() as f64);
    let mut last = None;
    let result = battle.play(tactics, |battle, engine| {
        if battle.is_over() {
            last = Some(with_damage(battle, frame(&background, battle, engine)));
        } else {
            decimator.offer(|_| with_damage(battle, frame(&background, battle, engine)));
        }
    });

    let (frames, curve) = decimator.into_vec().into_iter().chain(last).unzip();
    Replay::new(frames, "damage dealt", curve, tracks::write(&result.attackers))
}

/// The floor with the defender's patrol route. A grid map is drawn as cells, because the edges of its
/// triangles would hide the game.
fn backdrop(floor: &MeshMap, layout: &Layout) -> Scene {
    let mut scene = floor.cells.clone().map_or_else(|| floor.scene(), Scene::of_cells);
    let points = patrol_route(&floor.mesh, layout).iter().map(|spot| spot.at()).collect();
    scene.shapes.push(Shape::Line { points, ink: Ink::Faint });
    scene
}

fn mark_spawns_and_base(scene: &mut Scene, layout: &Layout) {
    for spawn in &layout.spawns {
        scene.mark(spawn.at(), MARKER_RADIUS, Ink::Start, 'S');
    }
    scene.mark(layout.base.at(), MARKER_RADIUS, Ink::Goal, 'B');
    for (ink, meaning) in [(Ink::Start, "spawn"), (Ink::Goal, "base"), (Ink::Faint, "patrol")] {
        scene.add_legend_entry(ink, meaning);
    }
}

fn frame<'a>(background: &Scene, battle: &Battle<'a>, engine: &Engine<Battle<'a>>) -> Scene {
    let mut scene = background.clone();
    let defender = &battle.defender;
    if let Some(target) = defender.fired_at {
        scene.shapes.push(Shape::Line { points: vec![defender.spot.at(), target], ink: Ink::Green });
    }
    for projectile in &battle.projectiles {
        scene.mark(projectile.over.at(), 0.0, Ink::Yellow, None);
    }
    for (index, attacker) in battle.attackers.iter().enumerate() {
        match engine.state(AgentId(index)) {
            Some("attack") => scene.mark(attacker.spot.at(), MARKER_RADIUS, Ink::Red, 'A'),
            Some(_) => scene.mark(attacker.spot.at(), MARKER_RADIUS, Ink::Blue, 'a'),
            None if attacker.status == AgentStatus::Lost => {
                scene.mark(attacker.spot.at(), MARKER_RADIUS, Ink::Faint, 'x')
            }
            None => {}
        }
    }
    if defender.health > 0 {
        scene.mark(defender.spot.at(), MARKER_RADIUS, Ink::Green, 'D');
    }

    let count = |status| battle.attackers.iter().filter(|attacker| attacker.status == status).count();
    let tick = battle.tick;
    let reached = count(AgentStatus::Reached);
    let lost = count(AgentStatus::Lost);
    scene.caption =
        format!("tick {tick}: {reached} at the base, {lost} lost, defender's health {}", defender.health);
    scene
}
