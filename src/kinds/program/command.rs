//! The one planner of `kind: program`: a command line with placeholders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::template;
use crate::input::{self, SettingError, Settings, typed};
use crate::kinds::Placeholders;
use crate::model::setting;
use crate::programs::{Program, check_command, default_timeout, resolve_directory};

const INSTANCE: &str = "instance";
const SEED: &str = "seed";
const TMP: &str = "tmp";

/// A program that is started once for each trial. It runs only with `--allow-commands`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Command {
    /// The program and its arguments, which are not passed through a shell. {instance}, {seed}, {tmp} and the name of
    /// each of `params` are filled in.
    command: Vec<Words>,
    /// The values of the placeholders. Sweep or tune them as `params.NAME`. A word that holds a null is dropped.
    #[serde(default)]
    params: Settings,
    /// Environment variables to set. Their values may hold placeholders.
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// The file to use as standard input, such as "{instance}".
    #[serde(default)]
    stdin: Option<String>,
    /// The program's working directory. The default is the folder of the experiment file.
    #[serde(default)]
    directory: String,
    /// Globs for the files that make up the program. They are checked for changes, and copied into the result folder.
    #[serde(default)]
    files: Option<Vec<String>>,
    /// The folder of the experiment file, which the names of instances are relative to.
    #[serde(skip)]
    pub base: PathBuf,
}

/// One word, or a list of words that are dropped together, as in [--size, "{size}"].
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Words {
    One(#[schemars(extend("type" = ["string", "number", "boolean"]))] String),
    Several(Vec<String>),
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Value::deserialize(deserializer)?;
        let words = match &written {
            Value::Object(_) => Err(SettingError::new(r#"put a placeholder in quotes, as in "{instance}""#)),
            Value::Array(_) => typed(&written).map(Self::Several),
            _ => typed(&written).map(Self::One),
        };
        words.map_err(D::Error::custom)
    }
}

impl Words {
    fn as_slice(&self) -> &[String] {
        match self {
            Self::One(word) => std::slice::from_ref(word),
            Self::Several(words) => words,
        }
    }
}

/// The values that differ from trial to trial.
pub struct TrialValues<'a> {
    /// The name of the instance's file. `None` if the case is a seed.
    pub instance: Option<&'a str>,
    pub seed: u64,
    pub tmp: Option<&'a Path>,
}

/// A command with every placeholder filled in.
pub struct Invocation {
    pub words: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub stdin: Option<String>,
}

impl Command {
    /// Checks the parameters, and gives the value null to each placeholder that has none. Only the whole experiment
    /// can tell whether such a placeholder is misspelt or is an inactive parameter.
    pub fn validate(&mut self, base: &Path) -> Result<(), SettingError> {
        check_command(self.command.first().map_or(&[], Words::as_slice), default_timeout())?;
        self.directory = resolve_directory(&self.directory, base)?;
        if let Some(name) = self.env.keys().find(|name| name.is_empty() || name.contains(['=', '\0'])) {
            return Err(SettingError::at(name.as_str(), "this is not the name of a variable").under("env"));
        }

        let parameters = self.placeholders().parameters;
        if let Some(name) = self.params.keys().find(|&name| !parameters.contains(name)) {
            let is_built_in = [INSTANCE, SEED, TMP].contains(&name.as_str());
            let used: Vec<_> = parameters.iter().map(String::as_str).collect();
            let why = match input::nearest(name, &used) {
                _ if is_built_in => {
                    "exp fills in this placeholder itself; give the parameter another name".into()
                }
                Some(similar) => format!("the command has `{{{similar}}}`; give the two the same name"),
                None => format!(
                    "nothing uses this parameter; put `{{{:.80}}}` in the command",
                    input::printable(name)
                ),
            };
            return Err(SettingError::at(name.as_str(), why).under("params"));
        }
        for name in parameters {
            self.params.entry(name).or_insert(Value::Null);
        }

        // If the first word were dropped, the next one would run as the program.
        let mut in_first_word =
            self.command[0].as_slice().iter().flat_map(|word| template::placeholders(word));
        if let Some(name) = in_first_word.find(|&name| self.params.get(name).is_some_and(Value::is_null)) {
            return Err(SettingError::at(
                "command",
                format!("the program's name needs `{{{name}}}`; set `params.{name}`"),
            ));
        }
        Ok(())
    }

    fn placeholder_names(&self) -> BTreeSet<&str> {
        let templates =
            self.command.iter().flat_map(Words::as_slice).chain(self.env.values()).chain(&self.stdin);
        templates.flat_map(|text| template::placeholders(text)).collect()
    }

    pub fn placeholders(&self) -> Placeholders {
        let mut names = self.placeholder_names();
        let [has_instance, has_seed, _] = [INSTANCE, SEED, TMP].map(|name| names.remove(name));
        Placeholders { has_instance, has_seed, parameters: names.into_iter().map(String::from).collect() }
    }

    pub fn needs_scratch_folder(&self) -> bool {
        self.placeholder_names().contains(TMP)
    }

    /// The program with its parameters filled in, so that a file which a parameter names counts as part of it.
    pub fn program(&self) -> Program {
        Program {
            words: self.filled(|name| Some(format!("{{{name}}}"))).words,
            directory: self.directory.clone().into(),
            files: self.files.clone(),
            is_self_timed: false,
            is_piped: false,
        }
    }

    pub fn invocation(&self, trial: &TrialValues) -> Invocation {
        self.filled(|name| match name {
            INSTANCE => trial.instance.map(|name| self.path_of_instance(name)),
            // Some programs refuse 0 as a seed, and many read it as a signed 32-bit number.
            SEED => Some((trial.seed % i32::MAX as u64 + 1).to_string()),
            _ => trial.tmp.map(|folder| folder.to_string_lossy().into()),
        })
    }

    fn path_of_instance(&self, name: &str) -> String {
        if Path::new(&self.directory) == self.base {
            name.into()
        } else {
            self.base.join(name).to_string_lossy().into()
        }
    }

    /// `built_in` gives the value of a placeholder that is not a parameter.
    fn filled(&self, built_in: impl Fn(&str) -> Option<String>) -> Invocation {
        let value_of = |name: &str| match self.params.get(name) {
            None => built_in(name),
            Some(Value::Null) => None,
            Some(nested @ (Value::Array(_) | Value::Object(_))) => Some(nested.to_string()),
            Some(plain) => Some(setting::show(plain)),
        };
        let fill = |text: &String| template::fill(text, value_of);
        let fill_all = |words: &Words| words.as_slice().iter().map(fill).collect::<Option<Vec<_>>>();
        Invocation {
            words: self.command.iter().filter_map(fill_all).flatten().collect(),
            env: self.env.iter().filter_map(|(name, text)| Some((name.clone(), fill(text)?))).collect(),
            stdin: self.stdin.as_ref().and_then(fill),
        }
    }
}
