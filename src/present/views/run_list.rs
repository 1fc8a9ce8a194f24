//! The list of runs that `exp list` prints and the picker shows: a line for each run, or all its details.

use std::collections::HashMap;

use chrono::{Local, NaiveDateTime, TimeDelta, Utc};
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::analysis::{BriefAnswer, ConclusionKind, ListedRun, RunDetails, RunSetting};
use crate::input::{printable, shell_word};
use crate::present::wording::{self, counted, elide, metric_name, truncated};
use crate::results::live::State;

/// In fewer columns than this, dates and folder names are abbreviated.
const ROOMY_WIDTH: usize = 110;

/// This is enough for `no win: 12.5% longer…`.
const MIN_ANSWER_WIDTH: usize = 21;

/// The mark before an answer that has a caution.
pub const CAUTION_MARK: &str = "! ";

const GAP: &str = "  ";

impl ListedRun {
    /// The state in a word of at most 7 letters.
    pub fn state_word(&self) -> &'static str {
        match self.details.as_ref().map(|details| details.state) {
            Ok(State::Finished) => "done",
            Ok(State::Running) => "running",
            Ok(State::Paused) => "paused",
            Ok(State::Queued) => "queued",
            Ok(State::Interrupted) => "stopped",
            Err(_) => "damaged",
        }
    }

    pub fn description(&self) -> &str {
        self.details.as_ref().ok().and_then(|details| details.description.as_deref()).unwrap_or_default()
    }

    pub fn settings(&self) -> &[RunSetting] {
        self.details.as_ref().map_or(&[], |details| &details.settings)
    }

    pub fn answer(&self) -> Option<&BriefAnswer> {
        self.details.as_ref().ok()?.answer.as_ref()
    }

    /// The answer in a phrase.
    pub fn phrase(&self) -> String {
        self.phrase_with(conclusion_in_words)
    }

    /// The answer in a phrase whose end may be cut off, so what matters most comes first.
    fn phrase_within(&self, width: usize) -> String {
        Some(self.phrase())
            .filter(|phrase| phrase.width() <= width)
            .unwrap_or_else(|| self.phrase_with(figure_first))
    }

    fn phrase_with(&self, in_words: fn(&BriefAnswer) -> String) -> String {
        let Ok(RunDetails { progress, answer, is_tuning, .. }) = &self.details else { return String::new() };
        let Some(answer) = answer else { return "still tuning".into() };
        let mut phrase = String::from(if answer.caution.is_some() { CAUTION_MARK } else { "" });
        if let Some((done, total)) = progress {
            phrase += &format!("at {}%: ", done * 100 / total);
        }
        if answer.errors > 0 {
            phrase += &format!("{}; ", counted(answer.errors, "error"));
        }
        printable(&(phrase + &in_words(answer) + if *is_tuning { " (a tuning)" } else { "" }))
    }

    fn local_date(&self, format: &str) -> String {
        self.date.with_timezone(&Local).format(format).to_string()
    }

    /// The date in at most 7 columns: the time of today's run, the day of a recent run, and the month of an old one.
    fn short_date(&self) -> String {
        if self.date.with_timezone(&Local).date_naive() == Local::now().date_naive() {
            return self.local_date("%H:%M");
        }
        self.local_date(if Utc::now() - self.date < TimeDelta::days(300) { "%b %d" } else { "%Y-%m" })
    }

    /// Everything that is known about the run, as labels and texts. Nothing is shortened.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let facts = [
            ("folder", shell_word(&self.root)),
            ("started", format!("{}, {}", self.local_date("%Y-%m-%d %H:%M"), self.state_word())),
            ("problem", self.details.as_ref().err().cloned().unwrap_or_default()),
            ("description", self.description().into()),
            ("settings", settings_in_full(self.settings())),
            ("answer", self.phrase()),
            (
                "caution",
                self.answer().and_then(|answer| answer.caution.as_deref()).map(printable).unwrap_or_default(),
            ),
            ("command", self.launch.command.clone().unwrap_or_default()),
            ("git commit", self.launch.git.as_ref().map(ToString::to_string).unwrap_or_default()),
        ];
        facts.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    /// The [`facts`](Self::facts) as lines of at most `width` columns, apart from a word that is longer.
    pub fn fact_lines(&self, width: usize) -> Vec<String> {
        const LABEL_WIDTH: usize = 13;
        let mut lines = Vec::new();
        for (label, text) in self.facts() {
            for (index, line) in wording::wrapped(&text, width.saturating_sub(LABEL_WIDTH)).iter().enumerate()
            {
                lines.push(format!("{:LABEL_WIDTH$}{line}", if index == 0 { label } else { "" }));
            }
        }
        lines
    }

    /// The description and the settings, as in `more mutation [mutation_rate=0.9]`, in at most `width` columns.
    fn summary(&self, width: usize) -> String {
        if let Err(problem) = &self.details {
            // The line already names the folder.
            return truncated(&problem.replace(&format!("{}/", self.root.display()), ""), width);
        }
        let keys: Vec<_> = self.settings().iter().map(|setting| setting.key.as_str()).collect();
        let with_keys_within = |key_width| {
            let pair = |(key, setting): (String, &RunSetting)| {
                format!("{}={}", truncated(&key, key_width), setting.value)
            };
            wording::short_keys(&keys, key_width)
                .into_iter()
                .zip(self.settings())
                .map(pair)
                .collect::<Vec<_>>()
                .join(" ")
        };
        // The values tell the runs apart, so the keys are shortened first.
        let room = width.saturating_sub(2 + self.description().width().min(width / 2));
        let mut forms = [usize::MAX, 10].into_iter().map(with_keys_within);
        let settings = forms.find(|settings| settings.width() <= room).unwrap_or_else(|| with_keys_within(5));
        let bracketed = |width: usize| format!("[{}]", truncated(&settings, width.saturating_sub(2)));
        match self.description() {
            description if settings.is_empty() => truncated(description, width),
            "" => bracketed(width),
            description => {
                let [left, right] =
                    divide(width.saturating_sub(1), [description.width(), settings.width() + 2], 2);
                format!("{} {}", truncated(description, left), bracketed(right))
            }
        }
    }
}

/// For example `astar unbeaten; nearest: ea, grid length 8.8% longer`.
fn conclusion_in_words(answer: &BriefAnswer) -> String {
    let figure = answer.comparison.as_ref().filter(|comparison| comparison.cases > 0).map(|comparison| {
        let change = wording::difference(comparison, &answer.metric);
        format!(", {} {change}{}", metric_name(&answer.metric), wording::caution(comparison))
    });
    let named = format!("{}{}", answer.variant.as_deref().unwrap_or_default(), figure.unwrap_or_default());
    match answer.conclusion {
        None => "no answer".into(),
        Some(ConclusionKind::NoneWithinLimits) => format!("none in limits; nearest: {named}"),
        Some(ConclusionKind::BaselineUnbeaten) if answer.variant.is_none() => {
            format!("only {}", answer.baseline)
        }
        Some(ConclusionKind::BaselineUnbeaten) => format!("{} unbeaten; nearest: {named}", answer.baseline),
        Some(ConclusionKind::Winner) => format!("best: {named}"),
        Some(ConclusionKind::SharedLead) => format!("tie for best: {named}"),
    }
}

/// For example `no win: 8.8% longer, ea`.
fn figure_first(answer: &BriefAnswer) -> String {
    let comparison = answer.comparison.as_ref().filter(|comparison| comparison.cases > 0);
    let (Some(conclusion), Some(comparison), Some(variant)) =
        (answer.conclusion, comparison, &answer.variant)
    else {
        return conclusion_in_words(answer);
    };
    let verdict = match conclusion {
        ConclusionKind::NoneWithinLimits => "over limit",
        ConclusionKind::BaselineUnbeaten => "no win",
        ConclusionKind::Winner => "win",
        ConclusionKind::SharedLead => "tie",
    };
    format!("{verdict}: {}, {variant}", wording::difference(comparison, &answer.metric))
}

/// For example `ea.population=80 seed=3`.
pub fn settings_in_full(settings: &[RunSetting]) -> String {
    settings
        .iter()
        .map(|setting| format!("{}={}", setting.full_key(), setting.value))
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn settings_as_json(settings: &[RunSetting]) -> Value {
    settings.iter().map(|setting| (setting.full_key(), &*setting.value)).collect()
}

/// The runs as aligned lines.
pub struct RunLines {
    pub header: String,
    pub lines: Vec<String>,
    /// The first folder name that was abbreviated, such as `baldurs*164522`. `None` if all names are complete.
    pub abbreviation: Option<String>,
    /// Whether any text was cut short.
    pub is_cut: bool,
}

impl RunLines {
    /// No line is wider than `width`.
    pub fn new(runs: &[ListedRun], width: usize) -> Self {
        let is_roomy = width >= ROOMY_WIDTH;
        let date =
            |run: &ListedRun| if is_roomy { run.local_date("%Y-%m-%d %H:%M") } else { run.short_date() };
        let folders = folder_names(runs, is_roomy);
        let abbreviation =
            runs.iter().zip(&folders).find(|(run, name)| run.folder != **name).map(|(_, name)| name.clone());
        let mut rows =
            vec![["folder", "date", "state", "description [settings]", "answer"].map(String::from)];
        for (run, folder) in runs.iter().zip(folders) {
            rows.push([folder, date(run), run.state_word().into(), run.summary(usize::MAX), run.phrase()]);
        }

        let needs =
            [0, 1, 2, 3, 4].map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
        let folder_width = needs[0].min(width * 2 / 5);
        let rest = width.saturating_sub(folder_width + needs[1] + needs[2] + 4 * GAP.len());
        let [_, answer_width] = divide(rest, [needs[3], needs[4]], 3);
        let answer_width = answer_width.max(MIN_ANSWER_WIDTH.min(needs[4]).min(rest / 2));
        let summary_width = needs[3].min(rest - answer_width);
        let widths = [folder_width, needs[1], needs[2], summary_width, answer_width];

        let line = |(index, [folder, date, state, summary, answer]): (usize, [String; 5])| {
            let summary = if index == 0 { summary } else { runs[index - 1].summary(summary_width) };
            let answer = if index == 0 { answer } else { runs[index - 1].phrase_within(answer_width) };
            let cells =
                [elide(&folder, folder_width), date, state, truncated(&summary, summary_width), answer];
            let padded = |(cell, width): (&String, usize)| {
                cell.clone() + &" ".repeat(width.saturating_sub(cell.width()))
            };
            truncated(cells.iter().zip(widths).map(padded).collect::<Vec<_>>().join(GAP).trim_end(), width)
        };
        let mut lines: Vec<_> = rows.into_iter().enumerate().map(line).collect();
        Self { header: lines.remove(0), lines, abbreviation, is_cut: widths != needs }
    }
}

/// Divides `width` between two texts that need these widths. If both cannot fit, the second gets at least one of
/// `parts` equal parts.
fn divide(width: usize, [first, second]: [usize; 2], parts: usize) -> [usize; 2] {
    let second = second.min(width.saturating_sub(first).max(width / parts));
    [first.min(width - second), second]
}

/// The name of each run's folder. Unless there is room, a name that ends in a timestamp is abbreviated to a pattern
/// that a shell expands, such as `baldurs*164522`. A pattern that would match two runs is not used.
fn folder_names(runs: &[ListedRun], is_roomy: bool) -> Vec<String> {
    let pattern = |run: &ListedRun| {
        let (stem, timestamp) = run.folder.split_at_checked(run.folder.len().checked_sub(16)?)?;
        NaiveDateTime::parse_from_str(timestamp, "-%Y%m%d-%H%M%S").ok()?;
        let (parents, name) = stem.split_at(stem.rfind('/').map_or(0, |slash| slash + 1));
        Some((format!("{parents}{name:.7}"), timestamp.get(10..)?.to_owned()))
    };
    let patterns: Vec<_> = runs.iter().map(|run| pattern(run).filter(|_| !is_roomy)).collect();
    let mut by_time = HashMap::<&str, Vec<&str>>::new();
    for (start, time) in patterns.iter().flatten() {
        by_time.entry(time).or_default().push(start);
    }

    let name = |(run, pattern): (&ListedRun, &Option<(String, String)>)| match pattern {
        Some((start, time))
            if by_time[&**time].iter().filter(|other| other.starts_with(start)).count() == 1 =>
        {
            format!("{start}*{time}")
        }
        _ => run.folder.clone(),
    };
    runs.iter().zip(&patterns).map(name).collect()
}
