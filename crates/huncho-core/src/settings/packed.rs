//! Layers and resolutions as bare numbers, for a host that has the values in memory of its own.
//!
//! A packed layer is a series of entries: a field's id, and then its value. A whole number is -1 and the number. A
//! text is its length and its UTF-16 units. A list is -2, its length and its texts. The host keeps the values as it
//! sent them, so one that is invalid, empty or not in normal form is refused, and must go through [`Schema::layer`].

use std::ops::Range;
use std::sync::Arc;

use super::field::{integer, normal_form};
use super::{Layer, Origin, Resolver, Schema, SettingValue, Source};

const INT: f64 = -1.0;
const LIST: f64 = -2.0;

#[inline]
fn take_text(numbers: &mut &[f64]) -> Option<String> {
    let length = *numbers.split_off_first()? as usize;
    let units = numbers.split_off(..length)?;
    let mut text = String::with_capacity(length);
    let mut is_plain = true;
    for character in char::decode_utf16(units.iter().map(|&unit| unit as i32 as u16)) {
        let character = character.ok()?;
        is_plain &= character.is_ascii_graphic() && !character.is_ascii_uppercase();
        text.push(character);
    }
    (is_plain || normal_form(&text) == text).then_some(text)
}

#[inline]
fn take_value(numbers: &mut &[f64]) -> Option<SettingValue> {
    match **numbers {
        [INT, number, ref rest @ ..] => {
            *numbers = rest;
            integer(number).map(SettingValue::Int)
        }
        [LIST, length, ref rest @ ..] => {
            *numbers = rest;
            let mut list = Vec::new();
            for _ in 0..length as usize {
                list.push(take_text(numbers)?);
            }
            Some(SettingValue::List(list))
        }
        _ => take_text(numbers).map(SettingValue::Text),
    }
}

impl Layer {
    /// Replaces its entries by packed ones, each of another field. None if one is refused.
    #[inline]
    pub fn unpack(&mut self, schema: &Schema, mut numbers: &[f64]) -> Option<()> {
        self.entries.clear();
        while let Some(&id) = numbers.split_off_first() {
            let field = &schema.linked(id as usize)?.field;
            let value = take_value(&mut numbers).filter(|value| !value.is_empty() && field.allows(value))?;
            self.add(id as usize, value);
        }
        Some(())
    }
}

impl Resolver {
    /// A resolver whose session, workspace and user layers are what `fill` makes of each in turn.
    pub fn filled(
        schema: Arc<Schema>,
        primary: Option<&str>,
        mut fill: impl FnMut(&mut Layer) -> Option<()>,
    ) -> Option<Self> {
        let mut resolver = Self::pinned(schema, primary);
        resolver.layers.iter_mut().try_for_each(&mut fill)?;
        Some(resolver)
    }

    /// Writes three numbers for each field: its [`Source`], the [`Origin`] of its value, and the value's place there.
    /// That of a default is its field's id, whether or not the field has one.
    #[inline]
    pub fn locate(&self, ids: Range<usize>, overrides: &Layer, numbers: &mut [f64]) {
        for (id, numbers) in ids.zip(numbers.as_chunks_mut().0) {
            let (source, origin, position) = match self.find(id, overrides) {
                Some(hit) => (hit.source(id), hit.origin, hit.position),
                None => (Source::Default, Origin::Default, id),
            };
            *numbers = [source as i32, origin as i32, position as i32].map(f64::from);
        }
    }
}
