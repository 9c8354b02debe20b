//! The values that a parameter starts with.

use crate::editor::text::Data;
use crate::{Param, ParamType};

/// What a node that leaves `param` out has for it.
pub(crate) fn default_of(param: &Param) -> Option<Data> {
    Data::parse(&format!("value = {}", param.default_text)).ok()?.get("value").cloned()
}

/// The plainest value of a type.
pub(crate) fn blank(param_type: &ParamType) -> Data {
    match param_type {
        ParamType::Bool => Data::Bool(false),
        ParamType::Number => Data::Number(0.0),
        ParamType::Count | ParamType::Seconds | ParamType::Scale => Data::Number(1.0),
        ParamType::Color => "#ffffff".into(),
        ParamType::Choice(words) => words.first().map_or("", String::as_str).into(),
        ParamType::Text | ParamType::File | ParamType::Link(_) | ParamType::Formula => "".into(),
        ParamType::Array(item, count) => Data::List(vec![blank(item); *count]),
        ParamType::List(_) | ParamType::OrLink(..) => Data::List(Vec::new()),
        ParamType::Settings => Data::EMPTY,
    }
}
