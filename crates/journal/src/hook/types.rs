//! The types that every backend has. naga keeps no position for most types, so each is checked
//! where it is used.

use naga::{ArraySize, Expression, Handle, Module, Span, Type, TypeInner};

use super::Fault;

/// Drivers keep a hook's values in registers, and unroll their initialisers.
const MAX_VALUE_BYTES: u32 = 16 * 1024;

pub(super) fn check(module: &Module) -> Result<(), Fault> {
    let check = |ty, span: Span| match refusal(module, ty) {
        Some(reason) => Err(Fault::within(span, reason)),
        None => Ok(()),
    };
    for (handle, ty) in module.types.iter() {
        if let TypeInner::Struct { members, .. } = &ty.inner {
            let mut types = members.iter().map(|member| member.ty).chain([handle]);
            types.try_for_each(|ty| check(ty, module.types.get_span(handle)))?;
        }
    }
    for (handle, constant) in module.constants.iter() {
        check(constant.ty, module.constants.get_span(handle))?;
    }
    for (handle, global) in module.global_variables.iter() {
        check(global.ty, module.global_variables.get_span(handle))?;
    }
    for (handle, function) in module.functions.iter() {
        let arguments = function.arguments.iter().map(|argument| argument.ty);
        for ty in arguments.chain(function.result.as_ref().map(|result| result.ty)) {
            check(ty, module.functions.get_span(handle))?;
        }
        for (handle, local) in function.local_variables.iter() {
            check(local.ty, function.local_variables.get_span(handle))?;
        }
        for (handle, expression) in function.expressions.iter() {
            if let Expression::Compose { ty, .. } | Expression::ZeroValue(ty) = *expression {
                check(ty, function.expressions.get_span(handle))?;
            }
        }
    }
    // What is left is only named, by an `alias`; naga's GLSL may still spell it out.
    module.types.iter().try_for_each(|(ty, _)| check(ty, module.types.get_span(ty)))
}

fn refusal(module: &Module, ty: Handle<Type>) -> Option<String> {
    let inner = &module.types[ty].inner;
    let is_array = |ty: Handle<Type>| matches!(module.types[ty].inner, TypeInner::Array { .. });
    match *inner {
        TypeInner::Scalar(_) | TypeInner::Vector { .. } | TypeInner::Matrix { .. } => None,
        TypeInner::Pointer { base, .. } => refusal(module, base),
        TypeInner::Array { base, .. } if is_array(base) => {
            Some("arrays of arrays are not available on every backend".to_owned())
        }
        TypeInner::Array { size: ArraySize::Constant(_), .. } | TypeInner::Struct { .. } => {
            let fits = inner.try_size(module.to_ctx()).is_some_and(|size| size <= MAX_VALUE_BYTES);
            (!fits).then(|| format!("a value in a hook has at most {MAX_VALUE_BYTES} bytes"))
        }
        _ => Some(
            "a hook has only scalars, vectors, matrices, structs and arrays of a fixed size"
                .to_owned(),
        ),
    }
}
