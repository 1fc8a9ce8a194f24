//! How precisely a measured value is saved: to 6 decimals, or to 6 significant digits if the value is small.

use crate::algorithms::geometry::round6;

/// Below this magnitude, 6 decimals give fewer than 6 significant digits.
const SMALL: f64 = 0.1;

/// The value as it is saved. For example, 1.23456789 becomes 1.234568, and 1.23456789e-9 becomes 1.23457e-9.
pub fn round(value: f64) -> f64 {
    if value != 0.0 && value.abs() < SMALL {
        format!("{value:.5e}").parse().unwrap_or(value)
    } else {
        round6(value)
    }
}

/// Whether two values differ by less than the precision that is saved.
pub fn are_equal(a: f64, b: f64) -> bool {
    let size = a.abs().max(b.abs());
    (a - b).abs() <= 5e-7 * (size / SMALL).min(1.0)
}

/// The text of a finite value in a table: 6 decimals, or scientific notation if that would lose digits.
pub fn to_text(value: f64) -> String {
    if value.abs() >= SMALL {
        return format!("{value:.6}");
    }
    // Adding 0 turns -0 into 0.
    let rounded = round(value) + 0.0;
    if round6(rounded) == rounded { format!("{rounded:.6}") } else { format!("{rounded:?}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_values_keep_six_significant_digits_and_others_six_decimals() {
        let values = [187.4567891, 0.25, 0.012346, 0.0123456789, 4e-7, -1.23456789e-9, -0.0];
        let texts = ["187.456789", "0.250000", "0.012346", "0.0123457", "4e-7", "-1.23457e-9", "0.000000"];
        assert_eq!(values.map(to_text), texts);
        assert_eq!(texts.map(|text| text.parse::<f64>().unwrap()), values.map(round));
    }

    #[test]
    fn tiny_values_are_equal_only_if_their_digits_are() {
        assert!(are_equal(100.0, 100.0000004) && are_equal(0.0, 0.0) && are_equal(4e-7, 4.0000001e-7));
        assert!(!are_equal(100.0, 100.000001) && !are_equal(0.0, 1e-9) && !are_equal(4e-7, 1e-9));
    }
}
