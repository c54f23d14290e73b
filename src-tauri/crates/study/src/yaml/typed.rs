//! Reads Rust types from the tree, with errors in the words of someone who writes YAML.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::{Entry, Node, Origin, Typed, Value};
use crate::InputError;
use crate::error::{shorten, unknown};

impl Node {
    /// `key` is what this value is called in errors.
    pub fn read<T: DeserializeOwned>(&self, key: &str) -> Result<T, InputError> {
        T::deserialize(Reader { node: self, key })
            .map_err(|fault| fault.origin.as_ref().unwrap_or(&self.origin).error(fault.message))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Fault {
    message: String,
    origin: Option<Origin>,
}

impl Fault {
    /// The innermost place wins.
    fn at(mut self, origin: &Origin) -> Self {
        self.origin.get_or_insert_with(|| origin.clone());
        self
    }
}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { message: message.to_string(), origin: None }
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        match key.split_once(':') {
            Some((key, _)) => Self::custom(format!("put a space after the colon of `{key}:`")),
            None => Self::custom(unknown("key", key, known)),
        }
    }

    fn unknown_variant(given: &str, known: &'static [&'static str]) -> Self {
        Self::custom(unknown("value", given, known))
    }

    fn missing_field(key: &'static str) -> Self {
        Self::custom(format!("`{key}` is missing"))
    }
}

type Result<T, E = Fault> = std::result::Result<T, E>;

#[derive(Clone, Copy)]
struct Reader<'a> {
    node: &'a Node,
    key: &'a str,
}

impl<'a> Reader<'a> {
    fn wrong(self, wanted: &str) -> Fault {
        let found = match &self.node.value {
            Value::Null => "nothing".into(),
            Value::Scalar { text, .. } => format!("`{}`", shorten(text)),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "keys and values".into(),
        };
        let message = format!("`{}` needs {wanted}, but has {found}", self.key);
        Fault { message, origin: Some(self.node.origin.clone()) }
    }

    fn number(self) -> Option<f64> {
        let number = match &self.node.value {
            Value::Scalar { typed: Typed::Integer(number), .. } => *number as f64,
            Value::Scalar { typed: Typed::Float(number), .. } => *number,
            Value::Scalar { text, .. } => text.trim().parse().ok()?,
            _ => return None,
        };
        number.is_finite().then_some(number)
    }

    fn integer(self, least: f64, most: f64) -> Result<i64> {
        match self.number().filter(|number| number.fract() == 0.0) {
            Some(..0.0) if least == 0.0 => Err(self.wrong("a number that is not negative")),
            Some(number) if number < least => Err(self.wrong(&format!("at least {least}"))),
            Some(number) if number > most => Err(self.wrong(&format!("at most {most}"))),
            Some(number) => Ok(number as i64),
            None => Err(self.wrong("a whole number")),
        }
    }

    fn entries(self, example: &str) -> Result<&'a [Entry]> {
        match &self.node.value {
            Value::Map(entries) => Ok(entries),
            Value::Null => Ok(&[]),
            _ => Err(self.wrong(&format!("keys and values{example}"))),
        }
    }

    fn seed<'de, T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self).map_err(|fault| fault.at(&self.node.origin))
    }
}

/// The largest whole number that survives a trip through JSON.
const EXACT: f64 = 9_007_199_254_740_991.0;

macro_rules! integers {
    ($($method:ident: $least:expr, $most:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.visit_i64(self.integer(f64::from($least), f64::from($most))?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.node.value {
            Value::Null => visitor.visit_unit(),
            Value::Scalar { text, typed } => match *typed {
                Typed::Text => visitor.visit_str(text),
                Typed::Bool(value) => visitor.visit_bool(value),
                Typed::Integer(value) => visitor.visit_i64(value),
                Typed::Float(value) => visitor.visit_f64(value),
            },
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
        }
    }

    integers! {
        deserialize_u16: 0, u16::MAX;
        deserialize_u32: 0, u32::MAX;
        deserialize_u64: 0, EXACT;
        deserialize_i32: i32::MIN, i32::MAX;
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.number().ok_or_else(|| self.wrong("a number such as 2.5"))?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.node.text().map(str::to_lowercase).as_deref() {
            Some("true" | "yes" | "on") => visitor.visit_bool(true),
            Some("false" | "no" | "off") => visitor.visit_bool(false),
            _ => Err(self.wrong("true or false")),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.node.text().ok_or_else(|| self.wrong("text"))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.node.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(Items { items: self.node.items().iter(), key: self.key })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(Entries(self.entries("")?))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let example = format!(" ({})", keys.join(", "));
        visitor.visit_map(Entries(self.entries(&example)?))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let nothing = Node { value: Value::Null, origin: self.node.origin.clone() };
        let (name, node) = match &self.node.value {
            Value::Scalar { text, .. } => (text, &nothing),
            Value::Map(entries) if entries.len() == 1 => (&entries[0].key, &entries[0].node),
            _ => return Err(self.wrong(&format!("exactly one of {}", names.join(", ")))),
        };
        if !names.contains(&name.as_str()) {
            let what = match self.key {
                "steps" | "reset" => "action",
                "checks" | "deceived" => "check",
                "observe" => "observation",
                "variants" => "variant",
                key => key,
            };
            return Err(de::Error::custom(unknown(what, name, names)));
        }
        visitor.visit_enum(Reader { node, key: name })
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i64 i128 u8 u128 f32 char bytes byte_buf unit unit_struct tuple tuple_struct
        identifier ignored_any
    }
}

struct Items<'a> {
    items: std::slice::Iter<'a, Node>,
    key: &'a str,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        self.items.next().map(|node| Reader { node, key: self.key }.seed(seed)).transpose()
    }
}

/// The entries still to be read.
struct Entries<'a>(&'a [Entry]);

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let Some(entry) = self.0.first() else { return Ok(None) };
        let key = seed.deserialize(StrDeserializer::<Fault>::new(&entry.key));
        key.map(Some).map_err(|fault| fault.at(&entry.origin))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let entry = self.0.split_off_first().expect("serde asks for a key before its value");
        Reader { node: &entry.node, key: &entry.key }.seed(seed)
    }
}

impl<'de> de::EnumAccess<'de> for Reader<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::<Fault>::new(self.key))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<()> {
        match self.entries("") {
            Ok([]) => Ok(()),
            _ => Err(self.wrong("no value")),
        }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        self.seed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_seq(self, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        de::Deserializer::deserialize_struct(self, "", keys, visitor)
    }
}
