//! Scenes of boards. Each cell is a unit square centred on its coordinates.

use super::notation;
use crate::algorithms::geometry::Point;
use crate::algorithms::towers::{Board, Level, Move, Side};
use crate::kinds::SavedTrial;
use crate::model::scene::{Decimator, Ink, Replay, Scene, Shape};

/// The margin around each board, in cells.
const MARGIN: f64 = 0.5;

/// The boards that the trials ended with, each underlined in the baseline's or the contender's colour.
pub fn side_by_side(side: Side, trials: &[SavedTrial]) -> Scene {
    let mut board = Board::empty(side);
    let mut scene = backdrop(&board, trials.len().max(1));
    if trials.is_empty() {
        draw(&mut scene, &board, 0.0);
    }

    let mut captions = Vec::new();
    for (index, trial) in trials.iter().enumerate() {
        let moves = notation::read(&board, &trial.detail);
        let made = board.play(&moves);
        let left = index as f64 * pitch(&board);
        let width = board.side() as f64;
        let ink = Ink::of(trial.role);
        draw(&mut scene, &board, left);
        let min = Point::new(left - 0.45, width - 0.35);
        scene.shapes.push(Shape::Block { min, max: min + Point::new(width - 0.1, 0.2), ink });
        scene.add_legend_entry(ink, &trial.name);
        captions.push(format!("{}: {} in {made} moves", trial.name, board.score()));
    }
    Scene { caption: captions.join("; "), ..scene }
}

pub fn move_by_move(side: Side, moves: &[Move]) -> Replay {
    let frame = |board: &Board, made: usize| {
        let mut scene = backdrop(board, 1);
        if let Some(latest) = moves[..made].last() {
            scene.shapes.push(square(centre(board, latest.cell, 0.0), 0.55, Ink::Faint));
        }
        draw(&mut scene, board, 0.0);
        scene.caption = format!("move {made} of {}, score {}", moves.len(), board.score());
        (scene, f64::from(board.score()))
    };

    let mut board = Board::empty(side);
    let mut decimator = Decimator::new();
    for &action in moves {
        decimator.offer(|made| frame(&board, made));
        board.build(action);
    }

    let (frames, curve) = decimator.into_vec().into_iter().chain([frame(&board, moves.len())]).unzip();
    Replay::new(frames, "score", curve, notation::write(&board, moves))
}

/// The distance from the left edge of one board to the left edge of the next.
fn pitch(board: &Board) -> f64 {
    board.side() as f64 + 2.0 * MARGIN
}

fn backdrop(board: &Board, count: usize) -> Scene {
    let min = Point::new(-0.5 - MARGIN, -0.5 - MARGIN);
    let mut scene = Scene::new(min, min + Point::new(count as f64, 1.0) * pitch(board));
    scene.is_tiled = true;
    for level in Level::TOWERS {
        scene.add_legend_entry(ink(level), &format!("level {}", level.number()));
    }
    scene
}

fn draw(scene: &mut Scene, board: &Board, left: f64) {
    for cell in board.cells() {
        let at = centre(board, cell, left);
        let level = board.level(cell);
        scene.shapes.push(square(at, 0.42, ink(level)));
        if level != Level::Empty {
            scene.mark(at, 0.3, ink(level), char::from_digit(level.number(), 10));
        }
    }
}

fn centre(board: &Board, cell: u8, left: f64) -> Point {
    let (x, y) = board.coordinates(cell);
    Point::new(left + x as f64, y as f64)
}

fn square(at: Point, half_size: f64, ink: Ink) -> Shape {
    let corner = Point::new(half_size, half_size);
    Shape::Block { min: at - corner, max: at + corner, ink }
}

fn ink(level: Level) -> Ink {
    match level {
        Level::Empty => Ink::Floor,
        Level::Blue => Ink::Blue,
        Level::Red => Ink::Red,
        Level::Green => Ink::Green,
        Level::Yellow => Ink::Yellow,
    }
}
