//! The colours that the dashboard and the report share. Each is one of a terminal's 256 colours.
//!
//! Blue and orange suggest neither good nor bad. Readers who cannot tell red from green can tell them apart, and
//! they differ enough in lightness for a page in greyscale.

use crate::model::scene::{CHEAP_SHADES, COSTLY_SHADES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct XtermColour(pub u8);

pub const BASELINE: XtermColour = XtermColour(26);
pub const CONTENDER: XtermColour = XtermColour(208);
/// The colour where the baseline's and the contender's routes overlap.
pub const SHARED: XtermColour = XtermColour(30);
pub const FLOOR: XtermColour = XtermColour(253);
pub const WALL: XtermColour = XtermColour(238);
/// The shades of ground with a cost, from the cheapest. Costlier ground is darker.
pub const CHEAP: [XtermColour; CHEAP_SHADES] = [XtermColour(223), XtermColour(230)];
pub const COSTLY: [XtermColour; COSTLY_SHADES] =
    [XtermColour(151), XtermColour(108), XtermColour(73), XtermColour(66)];

impl XtermColour {
    /// The colour's RGB values in xterm. Colours 0 to 15 depend on the user's settings, and must not be used here.
    pub const fn rgb(self) -> [u8; 3] {
        const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
        match self.0 {
            grey @ 232.. => [8 + 10 * (grey - 232); 3],
            number => {
                let cube = number.saturating_sub(16) as usize;
                [LEVELS[cube / 36], LEVELS[cube / 6 % 6], LEVELS[cube % 6]]
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Matrix3 = [[f64; 3]; 3];

    /// Simulations of colour blindness on linear RGB, at full severity, from Machado, Oliveira and Fernandes
    /// (2009).
    const PROTANOPIA: Matrix3 =
        [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]];
    const DEUTERANOPIA: Matrix3 =
        [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]];
    const FULL_SIGHT: Matrix3 = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

    /// From linear sRGB to XYZ, with white at 1.
    const TO_XYZ: Matrix3 = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1095, 0.8727]];

    fn seen(colour: XtermColour, sight: Matrix3) -> [f64; 3] {
        let times = |matrix: Matrix3, vector: [f64; 3]| {
            matrix.map(|row| (0..3).map(|n| row[n] * vector[n]).sum::<f64>().clamp(0.0, 1.0))
        };
        let linear = colour.rgb().map(|level| ((f64::from(level) / 255.0 + 0.055) / 1.055).powf(2.4));
        times(TO_XYZ, times(sight, linear))
    }

    /// The CIE 1976 colour difference. A difference of about 2 is just visible.
    fn distance(a: XtermColour, b: XtermColour, sight: Matrix3) -> f64 {
        let [a, b] = [a, b].map(|colour| {
            let [x, y, z] = seen(colour, sight).map(f64::cbrt);
            [116.0 * y, 500.0 * (x - y), 200.0 * (y - z)]
        });
        (0..3).map(|n| (a[n] - b[n]).powi(2)).sum::<f64>().sqrt()
    }

    fn contrast(a: XtermColour, b: XtermColour, sight: Matrix3) -> f64 {
        let [a, b] = [a, b].map(|colour| seen(colour, sight)[1] + 0.05);
        (a / b).max(b / a)
    }

    #[test]
    fn the_two_sides_stay_apart_from_each_other_and_from_the_map_without_red_or_green() {
        for sight in [FULL_SIGHT, PROTANOPIA, DEUTERANOPIA] {
            for (side, other) in [(BASELINE, CONTENDER), (CONTENDER, BASELINE)] {
                for against in [other, FLOOR, WALL] {
                    let (distance, contrast) =
                        (distance(side, against, sight), contrast(side, against, sight));
                    assert!(
                        distance > 60.0 && contrast > 1.4,
                        "{side:?} on {against:?}: {distance:.0}, {contrast:.2}"
                    );
                }
                assert!(CHEAP.iter().chain(&COSTLY).all(|&ground| distance(side, ground, sight) > 35.0));
                assert!(distance(side, SHARED, sight) > 40.0);
            }
        }
    }

    #[test]
    fn the_simulation_confuses_red_and_green() {
        let (green, red) = (XtermColour(34), XtermColour(196));
        assert!(distance(green, red, FULL_SIGHT) > 100.0 && distance(green, red, DEUTERANOPIA) < 20.0);
    }
}
