//! `exp show`.

use anyhow::{Context, Result, bail, ensure};

use super::args::{Format, ShowArgs};
use super::output::warn;
use super::query_flags::{self, matching};
use super::{Exit, print, say};
use crate::analysis::{Analysis, Scope, SummaryRow};
use crate::model::metric::MetricId;
use crate::model::trial::Variant;
use crate::present::{Document, Room, Show, Slice, state_note, wording};
use crate::results::live::State;
use crate::results::{Manifest, Run, TableRow};
use crate::tuning::TuningRun;

pub fn show(args: &ShowArgs) -> Result<Exit> {
    let tuning = TuningRun::find(&args.dir)?;
    if let Some(tuning) = &tuning
        && (args.best || tuning.confirm.as_ref().is_none_or(|confirm| confirm.state() != State::Finished))
    {
        return show_race(tuning, args).map(|()| Exit::of_tuning(tuning));
    }

    let (mut run, spec) = query_flags::open(&args.dir, |manifest| {
        let mut spec = args.objective.spec(manifest, args.baseline.as_deref())?;
        spec.variants =
            matching(&args.variant, |pattern| manifest.variants_matching(pattern))?.unwrap_or(spec.variants);
        Ok(spec)
    })?;
    let mut slice = args.slice(&run.manifest)?;
    if slice.by.is_some() && !run.trials.are_read() {
        run = Run::open(&args.dir)?;
    }
    let asks_for_times = slice.by == Some(MetricId::Time)
        || (spec.objective.involves_time() && spec.objective != run.manifest.objective()?);
    ensure!(
        run.has_times() || !asks_for_times,
        "{} has no times, as its timing/ is missing; ask about another metric",
        args.dir.display()
    );
    warn(&wording::flaws(&run));
    if args.best || matches!(args.format, Format::Csv | Format::Json) {
        warn(&unsaid(&run));
    }

    let analysis = &Analysis::new(&run, spec)?;
    if args.best {
        return best(analysis, slice.maps.as_deref()).map(|()| Exit::of(&run));
    }
    if args.format == Format::Markdown {
        let asked = [analysis.spec.objective.metric].into_iter().chain(slice.sort);
        slice.metrics.get_or_insert_with(|| run.manifest.headline_metrics_and(asked));
    }

    let show = Show { analysis, slice };
    print(&match args.format {
        Format::Csv => show.to_csv()?,
        Format::Json => {
            let mut json = show.to_json();
            if let Some(tuning) = &tuning {
                json["tuning"] = tuning.to_json()?;
            }
            format!("{json:#}\n")
        }
        format => {
            let mut document =
                show.to_document(if format == Format::Table { Room::Screen } else { Room::Any });
            if let Some(tuning) = &tuning {
                document.blocks.extend(tuning.to_document()?.blocks);
            }
            format.write(&document)
        }
    })?;
    Ok(tuning.as_ref().map_or(Exit::of(&run), Exit::of_tuning))
}

impl Format {
    /// The formats for programs have no place for a document, and get it as text.
    fn write(self, document: &Document) -> String {
        match self {
            Self::Markdown => document.to_markdown(),
            Self::Latex => document.to_latex(),
            Self::Table | Self::Csv | Self::Json => document.to_text(),
        }
    }
}

/// A tuning that has no result yet, or only the winner of one that has.
fn show_race(tuning: &TuningRun, args: &ShowArgs) -> Result<()> {
    if args.best {
        let (confirmed, confirm) = tuning
            .confirmed()?
            .zip(tuning.confirm.as_ref())
            .context("the tuning has no confirmed winner yet")?;
        tuning.conclusion(&confirmed, &tuning.manifest.objective()?).to_text().lines().for_each(say);
        return print_as_contender(&confirm.manifest.variants[confirmed.variant]);
    }
    match args.format {
        Format::Json => print(&format!("{:#}\n", serde_json::json!({"tuning": tuning.to_json()?}))),
        Format::Csv => {
            warn(tuning.state_note().as_slice());
            print(&SummaryRow::header().collect::<Vec<_>>().join(",")).and_then(|()| print("\n"))
        }
        format => print(&format.write(&tuning.to_document()?)),
    }
}

/// What a table says in its notes, and other formats have no place for.
fn unsaid(run: &Run) -> Vec<String> {
    let stand_ins =
        run.manifest.maps.iter().filter_map(|map| {
            Some(format!("{} is a stand-in for {}", map.name, map.stands_in_for.as_ref()?))
        });
    let state = state_note(run).map(|note| format!("this run is {note}"));
    stand_ins.chain(state).chain(wording::self_reported(&run.manifest)).collect()
}

fn best(analysis: &Analysis, maps: Option<&[usize]>) -> Result<()> {
    let manifest = &analysis.run.manifest;
    let scope = match maps {
        Some(&[map]) => Scope::Map(map),
        Some(maps) if maps.len() < manifest.maps.len() => {
            bail!("--best is for one map or for all, and --map matches {}", maps.len())
        }
        _ => Scope::widest(manifest),
    };
    let answer = analysis.answer(scope).context("there are no solved trials to rank yet")?;
    let sentences = answer.sentences();
    ensure!(answer.first.can_win(), "there is no best. {}", sentences[..sentences.len().min(2)].join(" "));

    say(&sentences[0]);
    answer.ties_in_words().into_iter().for_each(say);
    print_as_contender(&manifest.variants[answer.first.variant])
}

/// Indented, and under a label that the experiment is unlikely to have, so that it can be pasted as it is.
fn print_as_contender(variant: &Variant) -> Result<()> {
    let yaml = crate::tuning::contender_as_yaml("best", variant);
    print(&yaml.lines().map(|line| format!("  {line}\n")).collect::<String>())
}

impl ShowArgs {
    fn slice(&self, manifest: &Manifest) -> Result<Slice> {
        let metrics = match &self.metric[..] {
            [] => None,
            names if names.iter().any(|name| name == "all") => Some(manifest.all_metrics()),
            names => Some(names.iter().map(|name| manifest.metric_named(name)).collect::<Result<_>>()?),
        };
        Ok(Slice {
            maps: matching(&self.map, |pattern| manifest.maps_matching(pattern))?,
            metrics,
            stat: self.stat,
            sort: self.sort.as_deref().map(|name| manifest.metric_named(name)).transpose()?,
            top: self.top.map(usize::from),
            by: self.by.as_deref().map(|name| banding_metric(manifest, name)).transpose()?,
        })
    }
}

fn banding_metric(manifest: &Manifest, name: &str) -> Result<MetricId> {
    if name != "length" {
        return manifest.metric_named(name);
    }
    manifest.length_metric().with_context(|| {
        let example = &manifest.metric(manifest.first_quality()).name;
        format!("the cases of {} have no length; name a metric, as in `--by {example}`", manifest.kind)
    })
}
