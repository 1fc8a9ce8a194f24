//! The HTML page, and the files that go with it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use html_escape::encode_quoted_attribute as escaped;

use super::figure::Figure;
use super::folder::{INDEX, replace};
use crate::input::shorten_path;
use crate::model::trial::Variant;
use crate::present::wording::count;
use crate::present::{Block, Document, Table};
use crate::results::Manifest;

const STYLE: &str = include_str!("page.css");

/// Unless the user chooses maps, no more maps are added once the report reaches either limit. The limits leave room
/// for the rest of the page within 300 files and 10 MB.
const MAX_FILES: usize = 290;
const MAX_BYTES: usize = 8_000_000;

#[derive(Clone, Default)]
pub struct Page {
    title: String,
    /// The sections in order. The first has no title, and holds the opening of the page.
    sections: Vec<Section>,
    figures: usize,
    /// The caution that each figure of times must carry, because a figure may be published on its own.
    time_note: Option<String>,
    /// Whether figures leave out their titles and notes, for a paper that has its own captions.
    is_bare: bool,
    /// Absolute paths that the page must not reveal, each with the text that replaces it.
    private_paths: Vec<(String, String)>,
    /// Each file's name and content.
    files: Vec<(String, String)>,
    /// Says which maps have no section of detail, and how to get one.
    pub left_out: Option<String>,
}

#[derive(Clone, Default)]
struct Section {
    title: String,
    html: String,
}

impl Page {
    pub(super) fn new(title: &str, time_note: Option<String>, is_bare: bool) -> Self {
        Self {
            title: title.into(),
            time_note,
            is_bare,
            sections: vec![Section::default()],
            ..Self::default()
        }
    }

    /// Starts a section. A section that stays empty is not shown.
    pub(super) fn section(&mut self, title: &str) {
        self.sections.push(Section { title: title.into(), html: String::new() });
    }

    fn add(&mut self, html: &str) {
        if let Some(section) = self.sections.last_mut() {
            _ = writeln!(section.html, "{html}");
        }
    }

    pub(super) fn subsection(&mut self, title: &str) {
        self.add(&format!("<h3>{}</h3>", escaped(title)));
    }

    pub(super) fn paragraph(&mut self, text: &str) {
        self.add(&format!("<p>{}</p>", escaped(text)));
    }

    pub(super) fn document(&mut self, document: &Document) {
        for block in &document.blocks {
            match block {
                Block::Heading(text) => self.add(&format!("<h4>{}</h4>", escaped(text))),
                Block::Note(text) => self.paragraph(text),
                Block::Table(table) => self.add(&format!("<table>{}</table>", rows(table))),
            }
        }
    }

    /// Adds a conclusion, in a box that sets it off from the rest.
    pub(super) fn lead(&mut self, document: &Document) {
        if !document.blocks.is_empty() {
            self.add(r#"<div class="lead">"#);
            self.document(document);
            self.add("</div>");
        }
    }

    /// Adds a collapsed block. Whatever `fill` adds is hidden until the reader opens the block.
    pub(super) fn collapsed<T>(&mut self, summary: &str, fill: impl FnOnce(&mut Self) -> T) -> T {
        self.add(&format!("<details><summary>{}</summary>", escaped(summary)));
        let filled = fill(self);
        self.add("</details>");
        filled
    }

    pub(super) fn collapsed_document(&mut self, summary: &str, document: &Document) {
        if !document.blocks.is_empty() {
            self.collapsed(summary, |page| page.document(document));
        }
    }

    pub(super) fn listing(&mut self, summary: &str, text: &str) {
        self.collapsed(summary, |page| page.add(&format!("<pre>{}</pre>", escaped(text))));
    }

    /// Adds a figure, if there is one. Its files are named after the letters and digits of `words`.
    pub(super) fn figure(&mut self, words: &[&str], figure: Option<Figure>) -> Result<()> {
        let Some(Figure { mut svg, data, shows_times }) = figure else { return Ok(()) };
        if shows_times && let Some(note) = &self.time_note {
            svg.note(note);
        }
        let parts = words
            .iter()
            .flat_map(|word| word.split(|c: char| !c.is_ascii_alphanumeric()))
            .filter(|part| !part.is_empty());
        self.figures += 1;
        let name = format!("{:02}-{:.100}", self.figures, parts.collect::<Vec<_>>().join("-"));

        // A bare figure's title and notes are not lost: they stand below it on the page.
        let caption =
            if self.is_bare { format!("<p>{}</p>", escaped(&svg.title_and_notes())) } else { String::new() };
        let drawing = if self.is_bare { svg.finish_bare() } else { svg.finish() };
        self.add(&format!("<figure>{drawing}<figcaption>{caption}"));
        self.link(format!("{name}.svg"), &format!("{name}.svg"), drawing);
        self.link(format!("{name}.csv"), "CSV", data.to_csv()?);
        self.add("</figcaption></figure>");
        Ok(())
    }

    /// Adds a file to the report, and a link to it.
    pub(super) fn attach(&mut self, name: &str, what: &str, content: String) {
        self.add(&format!("<p>{}:", escaped(what)));
        self.link(name.into(), name, content);
        self.add("</p>");
    }

    fn link(&mut self, name: String, text: &str, content: String) {
        self.add(&format!(r#"<a href="{name}">{text}</a>"#));
        self.files.push((name, content));
    }

    /// Calls `add` for each of `maps` that is `chosen`. If none are chosen, it adds maps in order until the report
    /// is too large, and always adds the first.
    pub(super) fn add_maps(
        &mut self,
        maps: &[usize],
        chosen: Option<&[usize]>,
        mut add: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        let mut shown = 0;
        for &map in maps.iter().filter(|map| chosen.is_none_or(|chosen| chosen.contains(map))) {
            let before = (chosen.is_none() && shown > 0).then(|| self.clone());
            add(self, map)?;
            if self.is_too_large()
                && let Some(before) = before
            {
                *self = before;
                break;
            }
            shown += 1;
        }

        if shown < maps.len() {
            let note = left_out(shown, maps.len(), chosen.is_some());
            _ = writeln!(self.sections[0].html, "<p><b>{}</b></p>", escaped(&note));
            self.left_out = Some(note);
        }
        Ok(())
    }

    fn is_too_large(&self) -> bool {
        let texts =
            self.sections.iter().map(|section| &section.html).chain(self.files.iter().map(|(_, text)| text));
        self.files.len() > MAX_FILES || texts.map(String::len).sum::<usize>() > MAX_BYTES
    }

    /// Keeps the absolute paths of a run's folder and of its programs out of the page. Folders of formats 1 and 2 have
    /// the programs' paths in their saved experiment.
    pub fn hide_paths_of(&mut self, root: &Path, manifest: &Manifest) {
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        self.private_paths.push((root.to_string_lossy().into(), name.into()));
        let directories: BTreeSet<_> = manifest.variants.iter().filter_map(Variant::directory).collect();
        self.private_paths
            .extend(directories.into_iter().rev().map(|directory| (directory.into(), ".".into())));
    }

    /// Writes the report into `folder`, replacing any earlier report, and returns the path of the page.
    pub fn save(mut self, folder: &Path) -> Result<PathBuf> {
        let (mut links, mut body) = (String::new(), String::new());
        for (number, Section { title, html }) in
            self.sections[1..].iter().filter(|section| !section.html.is_empty()).enumerate()
        {
            _ = write!(links, r##"<a href="#s{number}">{}</a> "##, escaped(title));
            _ = write!(body, "<h2 id=\"s{number}\">{}</h2>\n{html}", escaped(title));
        }
        let title = escaped(&self.title);
        let html = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n{}<nav>{links}</nav>\n{body}</html>\n",
            self.sections[0].html
        );

        self.files.push((INDEX.into(), html));
        for (path, short) in self.private_paths.iter().filter(|(path, _)| path.starts_with('/')) {
            for (_, text) in &mut self.files {
                *text = shorten_path(text, &escaped(path), &escaped(short));
            }
        }
        replace(folder, &self.files).with_context(|| format!("cannot write {}", folder.display()))?;
        Ok(folder.join(INDEX))
    }
}

fn left_out(shown: usize, all: usize, were_chosen: bool) -> String {
    let (which, why) = if were_chosen { ("", "as asked") } else { ("the first ", "to keep it small") };
    format!(
        "This report details {which}{} of {} maps and leaves out {}, {why}. The figures over all maps still include \
         every map. To get other maps, use `exp report --map GLOB`, or `--map '*'` for all.",
        count(shown),
        count(all),
        count(all - shown)
    )
}

fn rows(table: &Table) -> String {
    let row = |cells: &Vec<String>, tag: &str| {
        let cell = |(column, text): (usize, &String)| {
            format!(
                "<{tag}{}>{}</{tag}>",
                if column < table.text_columns { " class=\"words\"" } else { "" },
                text
            )
        };
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    let escape = |text: &str| escaped(text).into_owned();
    let header = table.header.iter().map(|cell| escape(cell)).collect();
    let body = table.marked_up(escape, |cell| format!("<b>{cell}</b>"));
    row(&header, "th") + &body.iter().map(|cells| row(cells, "td")).collect::<String>()
}
