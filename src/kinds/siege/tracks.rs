//! The saved record of a game: for each agent, its track as `x:y x:y ...` followed by a word for its status.

use crate::algorithms::geometry::{Point, read_route, write_route};
use crate::algorithms::siege::battle::{AgentStatus, Attacker};

/// A saved track is only for drawing, so it is simplified. It stays within this distance of the true track.
const TOLERANCE: f64 = 0.1;

const STATUS_WORDS: [(AgentStatus, &str); 3] =
    [(AgentStatus::Reached, "reached"), (AgentStatus::Lost, "lost"), (AgentStatus::Active, "afield")];

pub fn write(attackers: &[Attacker]) -> String {
    let hundredths = |p: Point| Point::new((p.x * 100.0).round() / 100.0, (p.y * 100.0).round() / 100.0);
    let written = attackers.iter().map(|attacker| {
        let track: Vec<_> = simplify(&attacker.track).into_iter().map(hundredths).collect();
        let word =
            STATUS_WORDS.iter().find(|(status, _)| *status == attacker.status).map_or("", |(_, word)| word);
        format!("{} {word}", write_route(&track))
    });
    written.collect::<Vec<_>>().join(" ")
}

pub fn read(detail: &str) -> Vec<(Vec<Point>, AgentStatus)> {
    let mut tracks = Vec::new();
    let mut track = Vec::new();
    for word in detail.split(' ') {
        match STATUS_WORDS.iter().find(|(_, known)| *known == word) {
            Some(&(status, _)) => tracks.push((std::mem::take(&mut track), status)),
            None => track.extend(read_route(word)),
        }
    }
    tracks
}

/// Ramer-Douglas-Peucker simplification: splits each segment at its farthest point until every point is
/// within `TOLERANCE`.
fn simplify(track: &[Point]) -> Vec<Point> {
    let mut kept = vec![track[0]];
    let mut from = 0;
    let mut ends = vec![track.len() - 1];
    while let Some(&to) = ends.last() {
        let offsets =
            (from + 1..to).map(|index| (track[index].distance_to_segment(track[from], track[to]), index));
        match offsets.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((offset, index)) if offset > TOLERANCE => ends.push(index),
            _ => {
                kept.push(track[to]);
                from = to;
                ends.pop();
            }
        }
    }
    kept
}
