//! The HTML page, and the files that go with it.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use html_escape::encode_quoted_attribute as escaped;

use super::figure::Figure;
use super::folder::{INDEX, replace};
use crate::present::wording::count;
use crate::present::{Block, Document, Table};

const STYLE: &str = include_str!("page.css");

/// Unless maps are asked for, no more get a fold than fit these. They leave room for the rest of the page within
/// 300 files and 10 MB.
const MAX_FILES: usize = 290;
const MAX_BYTES: usize = 8_000_000;

#[derive(Clone, Default)]
pub struct Page {
    title: String,
    /// What stands before the first section, and then each section.
    parts: Vec<Part>,
    figures: usize,
    /// What each figure that shows times must say of them, as it may be published on its own.
    time_note: Option<String>,
    /// Each file's name and content.
    files: Vec<(String, String)>,
    /// Which maps have no fold, and how to get them.
    pub left_out: Option<String>,
}

#[derive(Clone, Default)]
struct Part {
    title: String,
    html: String,
}

impl Page {
    pub(super) fn new(title: &str, time_note: Option<String>) -> Self {
        Self { title: title.into(), time_note, parts: vec![Part::default()], ..Self::default() }
    }

    /// A section that gets no content is not shown.
    pub(super) fn section(&mut self, title: &str) {
        self.parts.push(Part { title: title.into(), html: String::new() });
    }

    fn add(&mut self, html: &str) {
        if let Some(part) = self.parts.last_mut() {
            _ = writeln!(part.html, "{html}");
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

    /// A conclusion, set off from the rest.
    pub(super) fn lead(&mut self, document: &Document) {
        if !document.blocks.is_empty() {
            self.add(r#"<div class="lead">"#);
            self.document(document);
            self.add("</div>");
        }
    }

    /// Whatever `fill` adds is hidden until the reader asks for it.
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

    /// Its files are named after `words`, of which only letters and digits are kept.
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

        let drawing = svg.finish();
        self.add(&format!("<figure>{drawing}<figcaption>"));
        self.link(format!("{name}.svg"), &format!("{name}.svg"), drawing);
        self.link(format!("{name}.csv"), "CSV", data.to_csv()?);
        self.add("</figcaption></figure>");
        Ok(())
    }

    pub(super) fn attach(&mut self, name: &'static str, what: &str, content: String) {
        self.add(&format!("<p>{}:", escaped(what)));
        self.link(name.into(), name, content);
        self.add("</p>");
    }

    fn link(&mut self, name: String, text: &str, content: String) {
        self.add(&format!(r#"<a href="{name}">{text}</a>"#));
        self.files.push((name, content));
    }

    /// Adds those of `maps` that are `chosen`, or else the first and those after it until the report is too large.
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
            if let Some(before) = before.filter(|_| self.is_too_large()) {
                *self = before;
                break;
            }
            shown += 1;
        }

        if shown < maps.len() {
            let note = left_out(shown, maps.len(), chosen.is_some());
            _ = writeln!(self.parts[0].html, "<p><b>{}</b></p>", escaped(&note));
            self.left_out = Some(note);
        }
        Ok(())
    }

    fn is_too_large(&self) -> bool {
        let texts = self.parts.iter().map(|part| &part.html).chain(self.files.iter().map(|(_, text)| text));
        self.files.len() > MAX_FILES || texts.map(String::len).sum::<usize>() > MAX_BYTES
    }

    /// Writes it into `folder`, in place of any earlier report, and gives the path of the page.
    pub fn save(mut self, folder: &Path) -> Result<PathBuf> {
        let (mut links, mut sections) = (String::new(), String::new());
        for (number, Part { title, html }) in
            self.parts[1..].iter().filter(|part| !part.html.is_empty()).enumerate()
        {
            _ = write!(links, r##"<a href="#s{number}">{}</a> "##, escaped(title));
            _ = write!(sections, "<h2 id=\"s{number}\">{}</h2>\n{html}", escaped(title));
        }
        let title = escaped(&self.title);
        let html = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n{}<nav>{links}</nav>\n{sections}</html>\n",
            self.parts[0].html
        );

        self.files.push((INDEX.into(), html));
        replace(folder, &self.files).with_context(|| format!("cannot write {}", folder.display()))?;
        Ok(folder.join(INDEX))
    }
}

fn left_out(shown: usize, all: usize, were_chosen: bool) -> String {
    let (which, why) = if were_chosen { ("", "as asked") } else { ("the first ", "to keep it small") };
    format!(
        "This report details {which}{} of {} maps and leaves out {}, {why}; the figures over all maps count \
         every one. For others, give `exp report` the flag `--map GLOB`, or `--map '*'` for all.",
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
                escaped(text)
            )
        };
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    row(&table.header, "th") + &table.rows.iter().map(|cells| row(cells, "td")).collect::<String>()
}
