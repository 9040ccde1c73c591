//! A serde deserializer over the tree, whose faults speak the author's language.

use std::{fmt, iter};

use serde::de::value::{BorrowedStrDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, Visitor};

use super::fields::LOCATED;
use super::{Kind, Node, scalar};
use crate::Error;
use crate::diagnostic::{excerpt, suggest};

pub(super) fn read<'d, T: Deserialize<'d>>(node: Node<'d>, name: Option<&'d str>) -> Result<T, Error> {
    let reader = Reader { node, role: name.map_or(Role::Unnamed, Role::Value) };
    T::deserialize(reader).map_err(|fault| reader.place(fault).0)
}

#[derive(Debug)]
struct Fault(Error);

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Error::config("invalid-value", message.to_string()))
    }

    fn unknown_variant(variant: &str, known: &'static [&'static str]) -> Self {
        let message = format!("unknown value {:?}", excerpt(variant));
        Self(Error::config("unknown-value", message).help(suggest(variant, known)))
    }

    fn unknown_field(field: &str, known: &'static [&'static str]) -> Self {
        Self(Error::config("unknown-key", format!("unknown key {:?}", excerpt(field))).help(suggest(field, known)))
    }

    fn missing_field(field: &'static str) -> Self {
        Self(Error::config("missing-key", format!("the key {field:?} is missing")).help(format!("add \"{field}:\"")))
    }
}

/// What a node is to its parent, which is how a message names it.
#[derive(Clone, Copy)]
enum Role<'d> {
    Unnamed,
    Key,
    Value(&'d str),
    Item(&'d str),
}

#[derive(Clone, Copy)]
struct Reader<'d> {
    node: Node<'d>,
    role: Role<'d>,
}

impl<'d> Reader<'d> {
    /// Puts a fault at this node, unless a node inside it has claimed the fault.
    #[cold]
    fn place(self, fault: Fault) -> Fault {
        if fault.0.diagnostic().location.is_some() { fault } else { Fault(fault.0.at(self.node.location())) }
    }

    fn placed<T>(self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| self.place(fault))
    }

    #[cold]
    fn mismatch(self, wanted: &str) -> Error {
        let subject = match self.role {
            Role::Unnamed if self.node.is_root() => "the document".into(),
            Role::Unnamed | Role::Key => "this".into(),
            Role::Value(key) => format!("{:?}", excerpt(key)),
            Role::Item(key) => format!("each item of {:?}", excerpt(key)),
        };
        self.node.error("wrong-type", format!("{subject} must be {wanted}, not {}", self.node.describe()))
    }

    /// A key is text whatever it looks like.
    fn text(self) -> Result<&'d str, Fault> {
        if self.node.kind() == Kind::Text || matches!(self.role, Role::Key) {
            return Ok(self.node.text());
        }
        let written = self.node.written();
        let help = match written {
            "" => "give it a value".into(),
            _ if written.contains('\n') => "quote it if it is meant as text".into(),
            _ => format!("quote it: '{}'", excerpt(written).replace('\'', "''")),
        };
        Err(Fault(self.mismatch("text").help(help)))
    }

    fn scalar<T>(self, value: Option<T>, wanted: &str, kinds: &[Kind]) -> Result<T, Fault> {
        value.ok_or_else(|| {
            let only_quoted = self.node.is_quoted() && kinds.contains(&scalar::kind_of(self.node.text()));
            Fault(if only_quoted { self.mismatch(wanted).help("remove the quotes") } else { self.mismatch(wanted) })
        })
    }

    fn require(self, kind: Kind, wanted: &str, help: &str) -> Result<(), Fault> {
        if self.node.kind() == kind { Ok(()) } else { Err(Fault(self.mismatch(wanted).help(help))) }
    }

    fn items(self) -> impl Iterator<Item = Self> {
        let role = if let Role::Value(key) = self.role { Role::Item(key) } else { Role::Unnamed };
        self.node.items().map(move |node| Self { node, role })
    }

    fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        self.node
            .entries()
            .map(|(key, node)| (Self { node: key, role: Role::Key }, Self { node, role: Role::Value(key.text()) }))
    }
}

impl<'d> IntoDeserializer<'d, Fault> for Reader<'d> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Implements several methods of `Deserializer` by another.
macro_rules! forward {
    ($target:ident: $($method:ident($($ignored:ty),*))*) => {$(
        fn $method<V: Visitor<'d>>(self, $(_: $ignored,)* visitor: V) -> Result<V::Value, Fault> {
            self.$target(visitor)
        }
    )*};
}

impl<'d> Deserializer<'d> for Reader<'d> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.node.kind() {
            _ if matches!(self.role, Role::Key) => self.deserialize_str(visitor),
            Kind::Null => self.placed(visitor.visit_unit()),
            Kind::Bool => self.deserialize_bool(visitor),
            Kind::Integer if self.node.as_i64().is_some() => self.deserialize_i64(visitor),
            Kind::Integer | Kind::Float => self.deserialize_f64(visitor),
            Kind::Text => self.deserialize_str(visitor),
            Kind::List => self.deserialize_seq(visitor),
            Kind::Mapping => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_bool(self.scalar(self.node.as_bool(), "true or false", &[Kind::Bool])?))
    }

    fn deserialize_i64<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_i64(self.scalar(self.node.as_i64(), "a whole number", &[Kind::Integer])?))
    }

    fn deserialize_u64<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, Fault> {
        let value = self.node.as_i64().and_then(|value| u64::try_from(value).ok());
        self.placed(visitor.visit_u64(self.scalar(value, "a whole number, 0 or more", &[Kind::Integer])?))
    }

    fn deserialize_f64<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_f64(self.scalar(self.node.as_f64(), "a number", &[Kind::Integer, Kind::Float])?))
    }

    fn deserialize_str<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_borrowed_str(self.text()?))
    }

    fn deserialize_option<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(if self.node.kind() == Kind::Null { visitor.visit_none() } else { visitor.visit_some(self) })
    }

    fn deserialize_newtype_struct<V: Visitor<'d>>(self, name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        self.placed(match name {
            LOCATED => visitor.visit_map(MapDeserializer::new(iter::once((self.node.id().0, self)))),
            _ => visitor.visit_newtype_struct(self),
        })
    }

    fn deserialize_seq<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.require(Kind::List, "a list", "write [a, b], or start each item with \"- \"")?;
        self.placed(SeqDeserializer::new(self.items()).deserialize_any(visitor))
    }

    fn deserialize_map<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.require(Kind::Mapping, "a mapping", "write \"key: value\" pairs")?;
        self.placed(visitor.visit_map(MapDeserializer::new(self.entries())))
    }

    /// Only variants without data, written as text.
    fn deserialize_enum<V: Visitor<'d>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_enum(BorrowedStrDeserializer::new(self.text()?)))
    }

    fn deserialize_ignored_any<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }

    forward!(deserialize_i64: deserialize_i8() deserialize_i16() deserialize_i32());
    forward!(deserialize_u64: deserialize_u8() deserialize_u16() deserialize_u32());
    forward!(deserialize_f64: deserialize_f32());
    forward!(deserialize_str: deserialize_char() deserialize_string() deserialize_identifier());
    forward!(deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize));
    forward!(deserialize_map: deserialize_struct(&'static str, &'static [&'static str]));
    forward!(deserialize_any: deserialize_bytes() deserialize_byte_buf());
    forward!(deserialize_any: deserialize_unit() deserialize_unit_struct(&'static str));
}
