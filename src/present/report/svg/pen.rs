//! Line styles. Series differ in their dashes and markers as well as in colour.

use std::fmt;

use crate::present::palette;

#[derive(Clone, Copy, PartialEq)]
pub struct Rgb(pub [u8; 3]);

impl fmt::Display for Rgb {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

pub const BASELINE: Rgb = Rgb(palette::BASELINE.rgb());
pub const CONTENDER: Rgb = Rgb(palette::CONTENDER.rgb());
pub const BLACK: Rgb = Rgb([0x22; 3]);
pub const DIM: Rgb = Rgb([0x55; 3]);
pub const GREY: Rgb = Rgb([0x88; 3]);
pub const PALE: Rgb = Rgb([0xdd; 3]);

#[derive(Clone, Copy)]
pub enum Marker {
    Disc,
    Ring,
    Square,
    Triangle,
    Diamond,
    Cross,
}

impl Marker {
    /// The marker as SVG path data, relative to its centre.
    pub(super) fn outline(self) -> &'static str {
        match self {
            Self::Disc | Self::Ring => "m-2.2 0a2.2 2.2 0 1 0 0-.01z",
            Self::Square => "m-2-2h4v4h-4z",
            Self::Triangle => "m0-3l3 5h-6z",
            Self::Diamond => "m0-3l3 3-3 3-3-3z",
            Self::Cross => "m-2.5-2.5l5 5m0-5l-5 5",
        }
    }

    pub(super) fn is_filled(self) -> bool {
        matches!(self, Self::Disc | Self::Square | Self::Triangle)
    }
}

/// The style of a series. A pen without a width draws only markers, and one without a marker draws only a line.
#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: Rgb,
    pub width: Option<f64>,
    pub dashes: Option<&'static str>,
    pub marker: Option<Marker>,
    pub opacity: f64,
}

impl Pen {
    pub const BASELINE: Self = Self::line(BASELINE, 1.5).marked(Marker::Ring);
    pub const CONTENDER: Self = Self::line(CONTENDER, 1.5).dashed("6 2").marked(Marker::Square);
    pub const CONTENDERS: [Self; 4] = [
        Self::CONTENDER,
        Self::line(BLACK, 1.3).dashed("1.5 2").marked(Marker::Triangle),
        Self::line(Rgb([0x9c, 0x4a, 0x00]), 1.3).dashed("7 2 1.5 2").marked(Marker::Diamond),
        Self::line(GREY, 1.3).dashed("3 3").marked(Marker::Cross),
    ];

    pub const fn line(colour: Rgb, width: f64) -> Self {
        Self { colour, width: Some(width), dashes: None, marker: None, opacity: 1.0 }
    }

    pub const fn dots(colour: Rgb, marker: Marker) -> Self {
        Self { colour, width: None, dashes: None, marker: Some(marker), opacity: 1.0 }
    }

    /// A patch of colour, for a legend.
    pub const fn patch(colour: Rgb) -> Self {
        Self::line(colour, 9.0)
    }

    pub const fn dashed(self, dashes: &'static str) -> Self {
        Self { dashes: Some(dashes), ..self }
    }

    pub const fn marked(self, marker: Marker) -> Self {
        Self { marker: Some(marker), ..self }
    }

    pub const fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }
}
