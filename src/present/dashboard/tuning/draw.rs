//! The panels of a tuning.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::input::printable;
use crate::model::objective::Objective;
use crate::model::scene::Ink;
use crate::model::setting;
use crate::model::tuning::Parameter;
use crate::present::dashboard::Theme;
use crate::present::dashboard::draw::chrome::{self, StatusLine};
use crate::present::dashboard::draw::plot::{self, PlotAxis, PlotSeries};
use crate::present::dashboard::draw::text::{elide, framed, padded, put, put_lines};
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::views::tuning::PROGRESS_TITLE;
use crate::present::wording::{count, counted, difference, wrapped};
use crate::present::{Block, Document};
use crate::results::live::State;
use crate::tuning::{ParameterChange, TuningRun};

/// Everything that one frame of a tuning's dashboard is drawn from.
pub struct TuningSnapshot<'a> {
    pub run: &'a TuningRun,
    pub objective: &'a Objective,
    /// The conclusion and the gain from each change, once the winner is confirmed.
    pub outcome: Option<&'a (Document, Vec<ParameterChange>)>,
    pub warnings: &'a [String],
    pub notice: Option<&'a str>,
    pub theme: Theme,
}

impl TuningSnapshot<'_> {
    pub fn render(&self, area: Rect, buffer: &mut Buffer) {
        let messages = self.message_lines(usize::from(area.width).saturating_sub(2).max(1));
        let parameters = self.parameters();
        let rest = area.height.saturating_sub(messages.len() as u16 + 2);
        let ranges = (parameters.len() as u16 + 2).min(rest.saturating_sub(6).max(rest / 2));
        let heights = [Length(1), Length(messages.len() as u16), Fill(1), Length(ranges), Length(1)];
        let [status, top, middle, bottom, hints] = Layout::vertical(heights).areas(area);
        let [left, right] = Layout::horizontal([Fill(1), Length((area.width / 2).min(48))]).areas(middle);

        let (phase, done, total) = self.run.progress();
        let (name, state) = (&self.run.manifest.name, self.run.state());
        let details = format!("  {}", counted(self.run.race.candidates.len(), "candidate"));
        StatusLine {
            name,
            state,
            activity: phase.in_words(self.run.manifest.terms),
            done,
            total,
            details,
            failed: 0,
        }
        .render(status, buffer);
        put_lines(messages, 1, top, buffer);
        self.progress(left, buffer);
        self.entrants(right, buffer);
        self.ranges(&parameters, bottom, buffer);

        let keys = [
            ("Enter", "open the fresh cases", self.run.confirm.is_some() && self.run.test.is_none()),
            ("Enter", "open the test maps", self.run.test.is_some()),
            ("c", "open the race's maps", self.run.test.is_some() && self.run.confirm.is_some()),
            ("space", "pause", self.run.activity.is_live()),
            ("q", "leave", true),
        ];
        let applying = keys.into_iter().filter(|&(_, _, applies)| applies);
        put(
            applying
                .flat_map(|(key, hint, _)| chrome::hint(key, &self.run.manifest.terms.reword(hint)))
                .collect::<Line>(),
            0,
            0,
            hints,
            buffer,
        );
    }

    /// The text above the panels: any error, and the conclusion once there is one.
    fn message_lines(&self, width: usize) -> Vec<Line<'static>> {
        let mut texts: Vec<_> = self.notice.iter().map(|notice| (printable(notice), ALARM)).collect();
        texts.extend(self.warnings.iter().map(|warning| (warning.clone(), ALARM)));
        match self.outcome {
            Some((conclusion, _)) => texts.extend(conclusion.blocks.iter().filter_map(|block| match block {
                Block::Heading(text) => Some((text.clone(), BOLD)),
                Block::Note(text) => Some((text.clone(), Style::new())),
                Block::Table(_) => None,
            })),
            None => {
                let stopped = self.run.state_note().filter(|_| self.run.state() == State::Interrupted);
                texts.extend(stopped.into_iter().chain(self.run.error_note()).map(|note| (note, ALARM)));
                let failures = self.run.activity.writers.iter().flat_map(|writer| &writer.first_failures);
                texts.extend(chrome::traceback_end(failures, width).into_iter().map(|line| (line, ALARM)));
            }
        }
        let lines = |(text, style): (String, Style)| {
            wrapped(&text, width).into_iter().take(4).map(move |line| Line::styled(line, style))
        };
        texts.into_iter().flat_map(lines).collect()
    }

    fn progress(&self, area: Rect, buffer: &mut Buffer) {
        let inner =
            framed(PROGRESS_TITLE, Line::styled("race scores, not the final result", DIM), area, buffer);
        let series = PlotSeries {
            points: self.run.race.progress(),
            style: self.theme.style(Ink::Contender),
            glyph: '*',
            is_line: true,
        };
        let (trials, score) = (
            |trials: f64| count(trials as usize),
            |score| self.run.score_in_words(Some(score), self.objective),
        );
        let across =
            PlotAxis { includes: &[0.0, self.run.tuning.budget as f64], ..PlotAxis::linear(&trials) };
        plot::render(
            &[series],
            [across, PlotAxis { includes: &[0.0], ..PlotAxis::linear(&score) }],
            self.theme,
            inner,
            buffer,
        );
    }

    fn entrants(&self, area: Rect, buffer: &mut Buffer) {
        let race = &self.run.race;
        let title = if race.winner.is_some() {
            "The finalists".into()
        } else {
            format!("Candidates left in round {}", race.rounds.len())
        };
        let inner = framed(&title, Line::styled("! breaks a limit", DIM), area, buffer);
        let width = usize::from(inner.width).saturating_sub(22);
        let line = |mark: &str, name: &str, trials: &str, score: &str| {
            format!("{mark}{}{trials:>7}{score:>13}", padded(name, width))
        };
        put(Span::styled(line(" ", "candidate", "trials", "score"), DIM), 0, 0, inner, buffer);

        for (y, &index) in (1..).zip(race.entrants()) {
            let row = self.run.candidate_row(index, self.objective);
            let (mark, style) = if row.is_leader { ("▸", BOLD) } else { (" ", Style::new()) };
            let alarm = if row.breaks_limit { "!" } else { "" };
            let text = line(mark, &row.name, &count(row.trials), &row.score);
            put(vec![Span::styled(text, style), Span::styled(alarm, ALARM)], 0, y, inner, buffer);
        }
    }

    /// The tuned parameters. Those of the leading contender come first.
    fn parameters(&self) -> Vec<&Parameter> {
        let leading = self.run.race.leader().map(|leader| self.run.race.candidates[leader].contender);
        let mut parameters: Vec<_> = self.run.tuning.parameters.iter().collect();
        parameters.sort_by_key(|parameter| Some(parameter.contender) != leading);
        parameters
    }

    fn ranges(&self, parameters: &[&Parameter], area: Rect, buffer: &mut Buffer) {
        let more = parameters.len().saturating_sub(area.height.saturating_sub(2).into());
        let more = if more > 0 { format!("  a taller window shows {more} more") } else { String::new() };
        let key = Line::styled(format!("▒ the favourites  ● the leader{more}"), DIM);
        let inner = framed("Each parameter's range", key, area, buffer);

        let is_one_contender =
            parameters.iter().all(|parameter| parameter.contender == parameters[0].contender);
        let name = |parameter: &Parameter| {
            if is_one_contender {
                parameter.key.clone()
            } else {
                format!("{} {}", self.run.manifest.variants[parameter.contender].label, parameter.key)
            }
        };
        let width = usize::from(inner.width);
        let names =
            parameters.iter().map(|parameter| name(parameter).width()).max().unwrap_or(0).min(width / 3);
        let length = width.saturating_sub(names + if self.outcome.is_some() { 44 } else { 28 }).max(2);
        for (y, parameter) in parameters.iter().enumerate() {
            let line = [
                vec![Span::raw(format!(" {}", padded(&name(parameter), names)))],
                self.range(parameter, length),
            ];
            put(line.concat(), 0, y, inner, buffer);
        }
    }

    /// One parameter's line: the ends of its range with a bar of `length` cells between them, the leader's value,
    /// and the gain from that value.
    fn range(
        &self,
        Parameter { contender, key, domain, .. }: &Parameter,
        length: usize,
    ) -> Vec<Span<'static>> {
        let TuningRun { race, manifest, .. } = self.run;
        let own = |index: usize| {
            Some(&race.candidates[index]).filter(|candidate| candidate.contender == *contender)
        };
        let cell = |index| {
            Some(
                ((domain.to_unit_interval(own(index)?.value(key, manifest)?)? * length as f64) as usize)
                    .min(length - 1),
            )
        };
        let favourites: Vec<_> = race.favourites.iter().filter_map(|&index| cell(index)).collect();
        let is_favoured = |x: usize| {
            if domain.is_ordered() {
                favourites.iter().any(|&at| at <= x) && favourites.iter().any(|&at| at >= x)
            } else {
                favourites.contains(&x)
            }
        };
        let leading = race.leader().and_then(cell);
        let bar = (0..length).map(|x| match x {
            _ if leading == Some(x) => Span::styled("●", BOLD),
            _ if is_favoured(x) => Span::styled("▒", self.theme.style(Ink::Contender)),
            _ => Span::styled("·", DIM),
        });

        let ends = domain.ends_or_choices();
        let [from, to] = [ends.first(), ends.last()]
            .map(|end| elide(&printable(&end.map(setting::show).unwrap_or_default()), 6));
        let leader = race.leader().and_then(own);
        let value = leader.map(|leader| leader.shown(key, manifest)).unwrap_or_default();
        let gain = leader.and(self.gain_from(key)).map(|gain| format!("gains {gain}")).unwrap_or_default();
        let after =
            [Span::styled(format!(" {to:7}"), DIM), Span::styled(padded(&value, 10), BOLD), Span::raw(gain)];
        [Span::styled(format!("{from:>7} "), DIM)].into_iter().chain(bar).chain(after).collect()
    }

    fn gain_from(&self, key: &str) -> Option<String> {
        let change = self.outcome?.1.iter().find(|change| change.key == key && change.gain.cases > 0)?;
        Some(difference(&change.gain, self.run.manifest.metric(self.objective.metric)))
    }
}
