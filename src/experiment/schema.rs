//! The JSON Schema of an experiment file, assembled from the types that read one.

use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, json_schema};
use serde_json::{Value, json};

use super::map_keys;
use super::maps::CommonEntry;
use super::schema_keys::{generate, properties};
use super::top_level::TopLevel;
use crate::input::Settings;
use crate::kinds::{self, Kind, PlannerInfo};
use crate::model::metric::MetricId;
use crate::model::objective::WrittenObjective;

/// Lets an optional number be written as `none`.
fn allow_none(schema: &mut Schema) {
    if let Some(Value::Array(types)) = schema.get_mut("type")
        && types.contains(&"null".into())
        && !types.contains(&"string".into())
    {
        types.push("string".into());
        schema.insert("pattern".into(), "^none$".into());
    }
}

/// The schema that `exp schema` prints.
pub fn schema() -> Value {
    let names: Vec<_> = kinds::all().iter().map(|kind| kind.info().name).collect();
    let branch = |(index, kind): (usize, &dyn Kind)| {
        // The first kind is the default, so it also applies when `kind` is absent.
        json!({"if": key_equals("kind", kind.info().name, index > 0), "then": experiment_schema(kind)})
    };

    let mut schema = json_schema!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "An exp experiment",
        "description": "exp also reads a number in quotes. This schema requires numbers without quotes, so that it can check their ranges.",
        "type": "object",
        "properties": {"kind": {"enum": names}},
        "allOf": kinds::all().iter().map(Box::as_ref).enumerate().map(branch).collect::<Value>(),
    });
    RecursiveTransform(allow_none).transform(&mut schema);
    schema.to_value()
}

/// A condition that holds when `key` is `value` or, unless `required`, when `key` is absent.
fn key_equals(key: &str, value: &str, required: bool) -> Value {
    json!({"properties": {key: {"const": value}}, "required": if required { vec![key] } else { vec![] }})
}

/// An object that allows only `properties`, and keys that begin with `x-`.
fn closed_object(properties: Settings) -> Value {
    json!({"type": "object", "properties": properties, "patternProperties": {"^x-": true}, "additionalProperties": false})
}

fn one_or_list(item: &Value) -> Value {
    json!({"anyOf": [item, {"type": "array", "items": item}]})
}

fn case_count_forms() -> Value {
    json!([{"type": "integer", "minimum": 1}, {"const": "all"}])
}

fn map_entry_schema(kind: &dyn Kind) -> Value {
    let mut entry = properties(&generate(CommonEntry::json_schema));
    entry.extend(properties(&generate(|generator| kind.entry_schema(generator))));
    entry["cases"]["anyOf"] = case_count_forms();

    // Each key of a recipe may also be a list of values.
    if let Some(recipe) =
        entry.get_mut("generate").and_then(|recipe| recipe.get_mut("properties")?.as_object_mut())
    {
        for property in recipe.values_mut() {
            let description = property.get("description").cloned();
            *property = one_or_list(property);
            if let Some(description) = description {
                property["description"] = description;
            }
        }
    }
    json!({"anyOf": [{"type": "string"}, closed_object(entry)]})
}

fn experiment_schema(kind: &dyn Kind) -> Value {
    let planners = kind.planners();
    let names: Vec<_> = planners.iter().map(|info| info.name).collect();
    // The schema of the entry under a label. If the label is a planner's name, `use` is optional.
    let planner_entry = |label: Option<&str>| {
        let label = if kind.has_built_in_planners() { label } else { Some(names[0]) };
        let branch = |info: &PlannerInfo| json!({"if": key_equals("use", info.name, label != Some(info.name)), "then": planner_schema(info)});
        let branches: Value = planners.iter().map(branch).collect();
        let required = if label.is_some() { vec![] } else { vec!["use"] };
        let long_form = json!({"type": "object", "properties": {"use": {"enum": names}}, "required": required, "allOf": branches});
        json!({"anyOf": [{"type": "null"}, {"enum": names}, long_form]})
    };

    let labelled: Settings = names.iter().map(|&name| (name.into(), planner_entry(Some(name)))).collect();

    let mut top = properties(&generate(TopLevel::json_schema));
    top.extend(properties(&generate(|generator| kind.settings_schema(generator))));
    let mut refine = |key: &str, schema: Value| {
        top[key] = json!({"description": top[key]["description"], "allOf": [schema]})
    };
    refine("cases", json!({"anyOf": case_count_forms()}));
    refine("maps", one_or_list(&map_entry_schema(kind)));
    refine("test_maps", one_or_list(&map_entry_schema(kind)));
    let metrics = &kind
        .measures(&Default::default(), false, None)
        .map(|all| [all.metrics, all.over_repeats].concat())
        .unwrap_or_default();
    let metric_names: Vec<_> = MetricId::all(metrics).into_iter().map(|id| &id.among(metrics).name).collect();
    let named = json!({"type": "string", "examples": metric_names});
    refine("objective", json!({"anyOf": [named, generate(WrittenObjective::json_schema)]}));
    refine("baseline", planner_entry(Some(kind.info().default_baseline)));
    let by_label =
        json!({"type": "object", "properties": labelled, "additionalProperties": planner_entry(None)});
    refine("contenders", json!({"anyOf": [by_label, one_or_list(&json!({"enum": names}))]}));
    if !kind.terms().has_maps() {
        map_keys::rename_in_schema(&mut top);
    }
    let mut schema = closed_object(top);
    if kind.terms().has_maps() {
        schema["required"] = json!(["maps"]);
    }
    schema
}

fn planner_schema(info: &PlannerInfo) -> Value {
    let declared = generate(|generator| info.schema(generator));
    let mut params = properties(&declared);
    for (key, group) in properties(&declared) {
        params
            .extend(properties(&group).into_iter().map(|(inner, schema)| (format!("{key}.{inner}"), schema)));
    }

    let axis = |(key, schema): (&String, &Value)| {
        let values = json!([{"type": "array", "items": schema}, {"type": "object"}, schema]);
        (key.clone(), json!({"description": schema["description"].as_str().unwrap_or(key), "anyOf": values}))
    };

    let mut block = closed_object(params.iter().map(axis).collect());
    // If a group accepts any key, as a program's `params` does, any dotted key in it can be swept.
    for (key, _) in params.iter().filter(|(_, group)| group["additionalProperties"] == true) {
        block["patternProperties"][format!("^{key}\\.")] = true.into();
    }
    params
        .insert("use".into(), json!({"description": declared["description"].as_str().unwrap_or(info.name)}));
    params.insert("sweep".into(), one_or_list(&block));
    params.insert("tune".into(), block);
    let rule =
        "A comparison that every variant and candidate must keep, such as `population < max_evaluations`.";
    params.insert("require".into(), one_or_list(&json!({"type": "string", "description": rule})));
    closed_object(params)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_optional_number_may_be_none_and_a_range_may_be_one_number() {
        let schema = schema();
        let contenders = &schema["allOf"][0]["then"]["properties"]["contenders"]["allOf"][0]["anyOf"][0];
        let planners = contenders["properties"]["ea"]["anyOf"][2]["allOf"].as_array().unwrap();
        let ea = planners.iter().find(|branch| branch["if"]["properties"]["use"]["const"] == "ea").unwrap();
        let params = &ea["then"]["properties"];
        assert_eq!(params["patience"]["type"], json!(["integer", "null", "string"]));
        assert_eq!(params["patience"]["pattern"], "^none$");
        assert_eq!(params["population"]["type"], "integer");
        assert_eq!(params["genome_length"]["anyOf"][1]["type"], "integer");
    }
}
