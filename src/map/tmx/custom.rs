//! An object's custom properties, as text.

use std::collections::BTreeMap;

use tiled::{Object, PropertyValue};

use super::limits::Budget;

type Flat = BTreeMap<String, String>;

/// Those of the object, over those of its template, over those of its tile.
pub(super) fn properties_of(object: &Object<'_>, budget: &mut Budget) -> Result<Flat, String> {
    let (mut flat, tile) = (Flat::new(), object.get_tile().and_then(|shown| shown.get_tile()));
    let mut all = tile.as_ref().map_or_else(BTreeMap::new, |tile| sorted(&tile.properties));
    all.extend(&object.properties);
    for (name, value) in all {
        flatten(name.clone(), value, &mut flat, budget)?;
    }
    Ok(flat)
}

/// Of `a.b` and the member `b` of `a`, the same one must win in every run.
fn sorted(properties: &tiled::Properties) -> BTreeMap<&String, &PropertyValue> {
    properties.iter().collect()
}

fn flatten(
    name: String,
    value: &PropertyValue,
    flat: &mut Flat,
    budget: &mut Budget,
) -> Result<(), String> {
    budget.spend(1, name.len())?;
    match value {
        PropertyValue::ClassValue { properties, .. } => {
            sorted(properties).into_iter().try_for_each(|(member, value)| {
                flatten(format!("{name}.{member}"), value, flat, budget)
            })
        }
        PropertyValue::ListValue(items) => (0..)
            .zip(items)
            .try_for_each(|(index, item)| flatten(format!("{name}.{index}"), item, flat, budget)),
        PropertyValue::StringValue(text) => {
            flat.insert(name, text.clone());
            budget.spend(0, text.len())
        }
        // The reduced text has no other type.
        _ => Ok(()),
    }
}
