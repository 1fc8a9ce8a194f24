//! The keys that list an experiment's maps. A kind that runs on instances calls them `instances` and `test_instances`.
//!
//! They are renamed when a file is read and when one is written, so the code in between knows only `maps`.

use serde_json::Value;

use crate::input::{PathSegment, SettingError, Settings, yaml};
use crate::kinds::{self, Kind};
use crate::model::terms::Terms;

/// Each key's name for maps, and its name for instances.
const KEYS: [[&str; 2]; 2] = [["maps", "instances"], ["test_maps", "test_instances"]];

/// Whether the kind that `tree` names runs on instances.
pub fn has_instances(tree: &Value) -> bool {
    tree["kind"]
        .as_str()
        .and_then(|name| kinds::named(name).ok())
        .is_some_and(|kind| !kind.terms().has_maps())
}

/// Renames keys without changing their order. A key is left alone if its new name is taken.
fn rename(tree: &mut Value, renamings: [[&str; 2]; 2]) {
    if !has_instances(tree) {
        return;
    }
    let Value::Object(top) = tree else { return };
    for [from, to] in renamings {
        if let Some(index) = top.keys().position(|key| key == from).filter(|_| !top.contains_key(to)) {
            let value = top.shift_remove(from).unwrap_or_default();
            top.shift_insert(index, to.into(), value);
        }
    }
}

/// Gives the keys of a parsed experiment file their names for maps.
pub fn read_as_maps(tree: &mut Value) {
    rename(tree, KEYS.map(|[maps, instances]| [instances, maps]));
}

/// The top-level `keys` to offer for a misspelt one in `top`, with the names that `kind` has for them.
pub fn with_written_names(mut keys: Vec<String>, kind: &dyn Kind, top: &Settings) -> Vec<String> {
    for [maps, instances] in KEYS {
        if !kind.terms().has_maps() && !top.contains_key(maps) {
            keys.iter_mut().filter(|key| *key == maps).for_each(|key| *key = instances.into());
        }
    }
    keys
}

/// The YAML of an experiment, with the keys as its kind names them.
pub fn write_experiment(mut tree: Value) -> String {
    rename(&mut tree, KEYS);
    yaml::write(&tree)
}

/// Makes `problem` point at the key that the file has. `written` is the file before [`read_as_maps`].
pub fn as_written(mut problem: SettingError, written: &Value) -> SettingError {
    for [maps, instances] in KEYS {
        if problem.path.first() == Some(&PathSegment::from(maps))
            && has_instances(written)
            && written.get(maps).is_none()
        {
            problem.path[0] = instances.into();
        }
    }
    problem
}

/// Renames the keys among the `properties` of a schema, for a kind that runs on instances.
pub fn rename_in_schema(properties: &mut Settings) {
    for [maps, instances] in KEYS {
        if let Some(mut schema) = properties.shift_remove(maps) {
            schema["description"] =
                schema["description"].as_str().map(|text| Terms::Instances.reword(text)).into();
            properties.insert(instances.into(), schema);
        }
    }
}
