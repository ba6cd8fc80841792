//! Lua's tables as JSON, and as the named options of a function.

use mlua::{FromLua, IntoLua, Lua};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::script::sandbox::runtime_error;
use crate::script::vars::Var;

/// A table with the keys 1, 2 and so on is a list, and any other has names.
pub struct Json(pub Value);

fn json_of(var: Var) -> mlua::Result<Value> {
    Ok(match var {
        Var::Boolean(value) => value.into(),
        Var::Integer(value) => value.into(),
        Var::Number(value) => value.into(),
        Var::Text(text) => text.into(),
        Var::Bytes { .. } => return Err(mlua::Error::runtime("the text is not UTF-8")),
        Var::NotFinite { number } => return Err(mlua::Error::runtime(format!("{number} is not a finite number"))),
        Var::Table(mut pairs) => {
            pairs.sort_by_cached_key(|(key, _)| match key {
                Var::Integer(index) => (*index, String::new()),
                Var::Text(name) => (0, name.clone()),
                _ => Default::default(),
            });
            if !pairs.is_empty() && pairs.iter().zip(1..).all(|((key, _), index)| *key == Var::Integer(index)) {
                return pairs.into_iter().map(|(_, item)| json_of(item)).collect();
            }
            let named = pairs.into_iter().map(|(key, value)| match key {
                Var::Text(name) => Ok((name, json_of(value)?)),
                _ => Err(mlua::Error::runtime("a table must be a list without gaps, or have only names for keys")),
            });
            named.collect::<mlua::Result<Map<_, _>>>()?.into()
        }
    })
}

impl FromLua for Json {
    fn from_lua(value: mlua::Value, _: &Lua) -> mlua::Result<Self> {
        if value.is_nil() {
            Ok(Self(Value::Null))
        } else {
            json_of(Var::from_lua(&value).map_err(runtime_error)?).map(Self)
        }
    }
}

impl IntoLua for Json {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        match self.0 {
            Value::Null => Ok(mlua::Value::Nil),
            Value::Bool(value) => value.into_lua(lua),
            Value::Number(number) => {
                number.as_i64().map_or_else(|| number.as_f64().into_lua(lua), |it| it.into_lua(lua))
            }
            Value::String(text) => text.into_lua(lua),
            Value::Array(items) => lua.create_sequence_from(items.into_iter().map(Self))?.into_lua(lua),
            Value::Object(fields) => {
                lua.create_table_from(fields.into_iter().map(|(name, it)| (name, Self(it))))?.into_lua(lua)
            }
        }
    }
}

/// A table of names that may be left out.
pub struct Options<T>(pub T);

impl<T: DeserializeOwned> FromLua for Options<T> {
    fn from_lua(value: mlua::Value, lua: &Lua) -> mlua::Result<Self> {
        let fields = match Json::from_lua(value, lua)?.0 {
            Value::Null => Map::new(),
            Value::Object(fields) => fields,
            _ => return Err(mlua::Error::runtime("expected a table with names for keys")),
        };
        T::deserialize(Value::Object(fields))
            .map(Self)
            .map_err(|error| mlua::Error::runtime(format!("{:.300}", error.to_string())))
    }
}
