//! A hook's `struct Attributes`, whose locations are the ids of a mesh's attributes.

use naga::{Binding, Module, Scalar, TypeInner};

use super::Fault;
use super::names::{Declarations, Field};

/// With a mesh's other channels, this stays within the 16 vertex inputs of every device.
pub(crate) const MAX_HOOK_ATTRIBUTES: usize = 8;

/// A field of `struct Attributes`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HookAttribute {
    pub(crate) name: String,
    pub(crate) id: u32,
    pub(crate) is_integer: bool,
}

pub(super) fn reflect(
    module: &Module,
    declarations: &Declarations<'_>,
) -> Result<Vec<HookAttribute>, Fault> {
    let mut attributes = Vec::<HookAttribute>::new();
    for Field { name, member } in declarations.fields(module, "Attributes") {
        let Some(Binding::Location { location: id, .. }) = member.binding else {
            return Err(name.fault("an attribute needs `@location(ID)`, with its id in the mesh"));
        };
        let is_integer = match module.types[member.ty].inner {
            TypeInner::Scalar(Scalar::F32) => false,
            TypeInner::Scalar(Scalar::I32) => true,
            _ => return Err(name.fault("an attribute is an `f32` or an `i32`")),
        };
        if let Some(twin) =
            attributes.iter().find(|other| (other.id, other.is_integer) == (id, is_integer))
        {
            return Err(name.fault(format!("`{}` already reads this attribute", twin.name)));
        }
        if attributes.len() == MAX_HOOK_ATTRIBUTES {
            return Err(name.fault(format!("a hook has at most {MAX_HOOK_ATTRIBUTES} attributes")));
        }
        attributes.push(HookAttribute { name: name.text.to_owned(), id, is_integer });
    }
    Ok(attributes)
}
