//! Typed access to the fields of one TOML table.

use toml::de::{DeTable, DeValue};

use crate::{Amount, Error};

/// A table whose keys match in any letter case.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a>(pub &'a DeTable<'a>);

/// Reads one value, or says what is wrong with it.
pub(crate) trait Reader<'a, T>: Fn(&'a DeValue<'a>) -> Result<T, String> {}

impl<'a, T, F: Fn(&'a DeValue<'a>) -> Result<T, String>> Reader<'a, T> for F {}

impl<'a> Fields<'a> {
    pub fn optional<T>(
        self,
        field: &'static str,
        read: impl Reader<'a, T>,
    ) -> Result<Option<T>, Error> {
        let mut found =
            (self.0.iter()).filter(|(key, _)| key.get_ref().eq_ignore_ascii_case(field));
        match (found.next(), found.next()) {
            (None, _) => Ok(None),
            (Some((_, value)), None) => {
                (read(value.get_ref()).map(Some)).map_err(|problem| Error::field(field, problem))
            }
            _ => Err(Error::field(field, "it is given twice")),
        }
    }

    pub fn required<T>(self, field: &'static str, read: impl Reader<'a, T>) -> Result<T, Error> {
        (self.optional(field, read)?).ok_or(Error::MissingField(field))
    }
}

fn expected(what: &str, value: &DeValue) -> String {
    format!("expected {what}, found {}", value.type_str())
}

pub(crate) fn text<'a>(value: &'a DeValue<'a>) -> Result<&'a str, String> {
    (value.as_str().map(str::trim)).ok_or_else(|| expected("a string", value))
}

pub(crate) fn flag(value: &DeValue) -> Result<bool, String> {
    (value.as_bool()).ok_or_else(|| expected("true or false", value))
}

pub(crate) fn table<'a>(value: &'a DeValue<'a>) -> Result<Fields<'a>, String> {
    (value.as_table().map(Fields)).ok_or_else(|| expected("a table", value))
}

pub(crate) fn byte(value: &DeValue) -> Result<u8, String> {
    (value.as_integer())
        .and_then(|number| u8::from_str_radix(number.as_str(), number.radix()).ok())
        .ok_or_else(|| "expected a whole number from 0 to 255".to_owned())
}

pub(crate) fn amount(value: &DeValue) -> Result<Amount, String> {
    match value {
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| number.to_string(), |number| number.to_string())
            .parse(),
        DeValue::Float(number) => number.as_str().parse(),
        _ => Err(expected("a number", value)),
    }
}

pub(crate) fn list<'a, T>(read: impl Reader<'a, T>) -> impl Reader<'a, Vec<T>> {
    move |value: &'a DeValue<'a>| {
        let items = value
            .as_array()
            .ok_or_else(|| expected("an array", value))?;
        (1..)
            .zip(items.iter())
            .map(|(number, item)| read(item.get_ref()).map_err(|e| format!("item {number}: {e}")))
            .collect()
    }
}
