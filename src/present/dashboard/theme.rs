//! Colours and glyphs, adapted to what the terminal supports.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Span;

use crate::model::scene::Ink;
use crate::present::palette;
use crate::stats::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Colours {
    #[value(name = "256")]
    Full,
    #[value(name = "16")]
    Few,
    None,
}

#[derive(Clone, Copy, Debug)]
pub struct Theme {
    colours: Colours,
    ascii: bool,
}

pub const DIM: Style = Style::new().add_modifier(Modifier::DIM);
pub const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);
pub const ALARM: Style = BOLD.fg(Color::Red);

/// Every character that the dashboard draws with, and its replacement under `--ascii`.
const TO_ASCII: [(&str, char); 13] = [
    ("█▇▆▅▄", '#'),
    ("▃▂▁", '_'),
    ("▒", '='),
    ("░·", '.'),
    ("│▏▕", '|'),
    ("─", '-'),
    ("╭╮╰╯…", '+'),
    ("▸→", '>'),
    ("◂←", '<'),
    ("↑▲", '^'),
    ("↓", 'v'),
    ("└", '+'),
    ("●", 'o'),
];

impl Theme {
    pub fn new(requested: Option<Colours>, ascii: bool) -> Self {
        let term = std::env::var("TERM").unwrap_or_default();
        let has_few = ["linux", "ansi", "vt", "cons"].iter().any(|old| term.starts_with(old))
            || ["-color", "-8color", "-16color"].iter().any(|old| term.ends_with(old));
        let colours = requested.unwrap_or(match std::env::var_os("NO_COLOR") {
            Some(value) if !value.is_empty() => Colours::None,
            _ if has_few => Colours::Few,
            _ => Colours::Full,
        });

        // NO_COLOR is already handled above. crossterm's own handling of it would also turn off bold and reverse.
        crossterm::style::force_color_output(true);
        Self { colours, ascii: ascii || !supports_unicode::on(supports_unicode::Stream::Stdout) }
    }

    /// Whether pictures are made of coloured half blocks rather than glyphs.
    pub fn draws_pixels(self) -> bool {
        self.colours == Colours::Full && !self.ascii
    }

    /// An ink's number among 256 colours, its colour among 16, and its glyph.
    fn appearance(ink: Ink) -> (u8, Color, char) {
        match ink {
            Ink::Floor => (palette::FLOOR.0, Color::Reset, ' '),
            Ink::Cheap(shade) => {
                (palette::CHEAP[usize::from(shade)].0, Color::White, ['=', '-'][usize::from(shade)])
            }
            Ink::Costly(shade) => (
                palette::COSTLY[usize::from(shade)].0,
                Color::Green,
                [',', '"', '~', '%'][usize::from(shade)],
            ),
            Ink::Seam => (248, Color::DarkGray, '·'),
            Ink::Wall => (palette::WALL.0, Color::DarkGray, '▒'),
            Ink::Faint => (139, Color::Magenta, ':'),
            Ink::Blue => (32, Color::Blue, '~'),
            Ink::Red => (167, Color::Red, '%'),
            Ink::Green => (71, Color::Green, '"'),
            Ink::Yellow => (178, Color::Yellow, '$'),
            Ink::Baseline => (palette::BASELINE.0, Color::LightBlue, 'o'),
            Ink::Contender => (palette::CONTENDER.0, Color::Yellow, 'x'),
            Ink::Shared => (palette::SHARED.0, Color::Cyan, '*'),
            Ink::BaselineWaypoint => (19, Color::LightBlue, 'O'),
            Ink::ContenderWaypoint => (130, Color::Yellow, 'X'),
            Ink::Start => (226, Color::White, 'S'),
            Ink::Goal => (201, Color::Magenta, 'G'),
        }
    }

    pub fn colour(self, ink: Ink) -> Color {
        let (full, few, _) = Self::appearance(ink);
        if self.colours == Colours::Full { Color::Indexed(full) } else { few }
    }

    pub fn glyph(self, ink: Ink) -> char {
        if ink == Ink::Wall && self.ascii { '#' } else { Self::appearance(ink).2 }
    }

    pub fn style(self, ink: Ink) -> Style {
        Style::new().fg(self.colour(ink))
    }

    /// An entry in the legend of a picture.
    pub fn legend_entry(self, ink: Ink, meaning: &str) -> [Span<'static>; 2] {
        let sample = if self.draws_pixels() { '█' } else { self.glyph(ink) };
        [Span::styled(sample.to_string(), self.style(ink)), Span::raw(format!(" {meaning} "))]
    }

    /// The style of a verdict: the colour that the winning side has on the map.
    pub fn verdict(self, verdict: Verdict) -> Style {
        match verdict {
            Verdict::Better => self.style(Ink::Contender),
            Verdict::Worse => self.style(Ink::Baseline),
            Verdict::Equal | Verdict::Noise | Verdict::Unknown => DIM,
        }
    }

    /// One cell of a horizontal bar: `█` before its interval, or `▒` within it. With 256 colours, a paler colour
    /// marks the interval, and both are drawn as `▆` to leave a gap between rows.
    pub fn bar(self, cell: char, verdict: Verdict) -> Span<'static> {
        let paler = match verdict {
            Verdict::Better => 137,
            Verdict::Worse => 67,
            Verdict::Equal | Verdict::Noise | Verdict::Unknown => 243,
        };
        match cell {
            '█' if self.draws_pixels() => Span::styled("▆", self.verdict(verdict)),
            '▒' if self.draws_pixels() => Span::styled("▆", Color::Indexed(paler)),
            _ => Span::styled(cell.to_string(), self.verdict(verdict)),
        }
    }

    /// A cell of a heat map. `intensity` is from 0 to 1.
    pub fn heat(self, verdict: Verdict, intensity: f64) -> Style {
        let ramp = match verdict {
            _ if self.colours != Colours::Full => return self.verdict(verdict),
            Verdict::Better => [230, 223, 216, 215, 208],
            Verdict::Worse => [189, 153, 117, 75, 33],
            Verdict::Equal | Verdict::Noise | Verdict::Unknown => [252; 5],
        };
        Style::new()
            .fg(Color::Indexed(16))
            .bg(Color::Indexed(ramp[((intensity * 4.0).round() as usize).min(4)]))
    }

    /// Rewrites the colour codes in `text` for a terminal with 16 colours. crossterm writes even the basic colours
    /// as numbers among 256, which such a terminal does not understand.
    pub fn convert_colour_codes(self, text: String) -> String {
        if self.colours == Colours::Full {
            return text;
        }
        let mut pieces = text.split(ESCAPE);
        let plain = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(plain, |text, piece| {
            let codes = piece.split(|c: char| !c.is_ascii_digit() && c != ';').next().unwrap_or_default();
            let rest = &piece[codes.len()..];
            text + ESCAPE + &if rest.starts_with('m') { basic_codes(codes) } else { codes.into() } + rest
        })
    }

    /// Removes the colours and replaces the characters that the terminal cannot show.
    pub fn downgrade(self, buffer: &mut Buffer) {
        for cell in &mut buffer.content {
            if self.colours == Colours::None {
                cell.fg = Color::Reset;
                cell.bg = Color::Reset;
            }
            if self.ascii
                && !cell.symbol().is_ascii()
                && let Some(&(_, plain)) = TO_ASCII.iter().find(|(fancy, _)| fancy.contains(cell.symbol()))
            {
                cell.set_char(plain);
            }
        }
    }
}

const ESCAPE: &str = "\x1b[";

/// `38;5;9` becomes `91`, and `48;5;1` becomes `41`.
fn basic_codes(codes: &str) -> String {
    let mut rest = &codes.split(';').collect::<Vec<_>>()[..];
    let mut basic = Vec::new();
    while let [first, others @ ..] = rest {
        rest = others;
        match (*first, others) {
            (layer @ ("38" | "48"), ["5", number, after @ ..]) => {
                let number = number.parse().unwrap_or(7);
                let base = if layer == "38" { 30 } else { 40 } + if number < 8 { 0 } else { 60 };
                basic.push((base + number % 8).to_string());
                rest = after;
            }
            (code, _) => basic.push(code.into()),
        }
    }
    basic.join(";")
}
