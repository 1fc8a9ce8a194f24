//! `exp show`: prints the results of a run or a tuning.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::args::{Format, ShowArgs};
use super::exit::Exit;
use super::open::open_run;
use super::output::{log, print, room, warn};
use super::query_flags::matching_indices;
use crate::analysis::{Analysis, AnalysisSpec, Scope, SummaryRow};
use crate::model::metric::{MetricId, Stat};
use crate::model::trial::Variant;
use crate::present::wording::Notation;
use crate::present::{Document, Room, Show, Slice, state_note, wording};
use crate::results::live::State;
use crate::results::{Manifest, Run, TableRow};
use crate::tuning::TuningRun;

pub fn show(args: &ShowArgs) -> Result<Exit> {
    let tuning = TuningRun::find(&args.dir)?;
    warn(&tuning.as_ref().map(TuningRun::warnings).unwrap_or_default());
    if let Some(tuning) = &tuning
        && (args.best || tuning.result().is_none_or(|confirm| confirm.state() != State::Finished))
    {
        return show_tuning(tuning, args).map(|()| Exit::of_tuning(tuning));
    }

    let (mut run, spec) = open_run(&args.dir, |manifest| args.spec(manifest))?;
    let slice = args.slice(&run.manifest)?;
    if slice.by.is_some() && !run.trials.are_read() {
        run = Run::open(&args.dir)?;
    }
    let asks_for_times = slice.by.is_some_and(MetricId::is_resource)
        || (spec.objective.involves_time() && spec.objective != run.manifest.objective()?);
    ensure!(
        run.has_times() || !asks_for_times,
        "{} has no times, because its timing/ folder is missing; choose another metric",
        args.dir.display()
    );
    warn(&wording::flaws(&run));

    let conclusion = tuning
        .as_ref()
        .map(|tuning| tuning.to_document(args.format.notation()))
        .transpose()?
        .unwrap_or_default();
    let tuning_json = tuning.as_ref().map(TuningRun::to_json).transpose()?;
    print_analysis(&Analysis::new(&run, spec)?, args, conclusion, |json| {
        if let Some(tuning) = tuning_json {
            json["tuning"] = tuning;
        }
    })?;
    Ok(tuning.as_ref().map_or(Exit::of(&run), Exit::of_tuning))
}

/// Prints what `args` ask for. A document also gets `conclusion`, and JSON gets what `extend_json` adds.
pub fn print_analysis(
    analysis: &Analysis,
    args: &ShowArgs,
    conclusion: Document,
    extend_json: impl FnOnce(&mut Value),
) -> Result<()> {
    let mut slice = args.slice(&analysis.run.manifest)?;
    if args.best || matches!(args.format, Format::Csv | Format::Json) {
        warn(&caveats(analysis));
    }
    if args.best {
        return print_best(analysis, slice.maps.as_deref());
    }
    if args.format == Format::Markdown && slice.metrics.is_none() && !slice.by_map {
        slice.metrics = Some(slice.default_metrics(analysis));
    }

    let show = Show { analysis, slice };
    print(&match args.format {
        Format::Csv => show.to_csv()?,
        Format::Json => {
            let mut json = show.to_json();
            extend_json(&mut json);
            format!("{json:#}\n")
        }
        format => format
            .render(&show.to_document(if format == Format::Table { room() } else { Room::Any }, conclusion)),
    })
}

impl Format {
    pub(super) fn notation(self) -> Notation {
        if self == Self::Latex { Notation::Numbers } else { Notation::Words }
    }

    /// Renders a document. CSV and JSON cannot represent one, so they fall back to plain text.
    fn render(self, document: &Document) -> String {
        match self {
            Self::Markdown => document.to_markdown(),
            Self::Latex => document.to_latex(),
            Self::Table | Self::Csv | Self::Json => document.to_text(),
        }
    }
}

/// Prints a tuning that has no confirmed result yet or, with `--best`, only the winner of a finished tuning.
fn show_tuning(tuning: &TuningRun, args: &ShowArgs) -> Result<()> {
    if args.best {
        let (confirmed, confirm) =
            tuning.confirmed()?.zip(tuning.result()).context("the tuning has no confirmed winner yet")?;
        for line in tuning.conclusion(&confirmed, &tuning.manifest.objective()?).to_text().lines() {
            log(line);
        }
        return print_as_contender(&confirm.manifest.variants[confirmed.result.variant]);
    }
    match args.format {
        Format::Json => print(&format!("{:#}\n", serde_json::json!({"tuning": tuning.to_json()?}))),
        Format::Csv => {
            warn(tuning.state_note().as_slice());
            print(&SummaryRow::header().collect::<Vec<_>>().join(",")).and_then(|()| print("\n"))
        }
        format => print(&format.render(&tuning.to_document(format.notation())?)),
    }
}

/// The notes that accompany a table. CSV, JSON and `--best` cannot hold them, so they are printed as warnings.
fn caveats(analysis: &Analysis) -> Vec<String> {
    let Analysis { run, spec, findings } = analysis;
    let stand_ins =
        run.manifest.maps.iter().filter_map(|map| {
            Some(format!("{} is a stand-in for {}", map.name, map.stands_in_for.as_ref()?))
        });
    let state = state_note(run).map(|note| format!("this run is {note}"));
    let unfairness = analysis
        .answer(Scope::widest(&run.manifest))
        .and_then(|answer| answer.caution_about(spec.objective.metric));
    stand_ins
        .chain(wording::map_warnings(&run.manifest))
        .chain(state)
        .chain(wording::time_origins(&run.manifest, &findings.summary))
        .chain(unfairness)
        .collect()
}

/// Prints the best variant as YAML, and explains the choice on standard error.
fn print_best(analysis: &Analysis, maps: Option<&[usize]>) -> Result<()> {
    let manifest = &analysis.run.manifest;
    let scope = match maps {
        Some(&[map]) => Scope::Map(map),
        Some(maps) if maps.len() < manifest.maps.len() => {
            bail!("--best needs either one map or all maps, but --map matches {}", maps.len())
        }
        _ => Scope::widest(manifest),
    };
    let answer = analysis.answer(scope).context("there are no solved trials to rank yet")?;
    let sentences = answer.sentences();
    ensure!(answer.first.can_win(), "there is no best. {}", sentences[..sentences.len().min(2)].join(" "));

    for sentence in sentences.iter().take(2) {
        log(sentence);
    }
    if let Some(ties) = answer.ties_in_words() {
        log(ties);
    }
    print_as_contender(&manifest.variants[answer.recommended().variant])
}

/// Prints a variant as YAML that can be pasted under `contenders:`. It is indented, and has the label `best`, which
/// the experiment is unlikely to use already.
fn print_as_contender(variant: &Variant) -> Result<()> {
    let yaml = crate::tuning::contender_as_yaml("best", variant);
    print(&yaml.lines().map(|line| format!("  {line}\n")).collect::<String>())
}

impl ShowArgs {
    pub fn spec(&self, manifest: &Manifest) -> Result<AnalysisSpec> {
        let mut spec = self.objective.spec(manifest, self.baseline.as_deref())?;
        spec.variants = matching_indices(&self.variant, |pattern| manifest.variants_matching(pattern))?
            .unwrap_or(spec.variants);
        Ok(spec)
    }

    fn slice(&self, manifest: &Manifest) -> Result<Slice> {
        let metrics = match &self.metric[..] {
            [] => None,
            names if names.iter().any(|name| name == "all") => Some(manifest.all_metrics()),
            names => Some(names.iter().map(|name| manifest.metric_named(name)).collect::<Result<_>>()?),
        };
        let by_map = self.by.as_deref() == Some("map");
        ensure!(!by_map || self.stat == Stat::Mean, "`--by map` shows means; leave out `--stat`");
        Ok(Slice {
            maps: matching_indices(&self.map, |pattern| manifest.maps_matching(pattern))?,
            metrics,
            stat: self.stat,
            sort: self.sort.as_deref().map(|name| manifest.metric_named(name)).transpose()?,
            top: self.top.map(usize::from),
            by: self
                .by
                .as_deref()
                .filter(|_| !by_map)
                .map(|name| banding_metric(manifest, name))
                .transpose()?,
            by_map,
            notation: self.format.notation(),
        })
    }
}

/// The metric that `--by NAME` groups the cases by.
fn banding_metric(manifest: &Manifest, name: &str) -> Result<MetricId> {
    if name != "length" {
        return manifest.metric_named(name);
    }
    manifest.length_metric().with_context(|| {
        let example = &manifest.metric(manifest.first_quality()).name;
        format!("the cases of {} have no length; name a metric, as in `--by {example}`", manifest.kind)
    })
}
