//! Checks each hook's signature, and that all it reaches belongs to its stage.
//!
//! naga lists a function after those that it calls, so one pass sums up every call tree.

use naga::{Block, Expression, Function, Module, Scalar, Span, Statement, TypeInner, VectorSize};

use super::Fault;

/// Drivers inline every call, so a few lines can stand for any amount of code.
const MAX_INLINED_EXPRESSIONS: usize = 100_000;

/// Which hooks a source defines.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hooks {
    pub(super) vertex: bool,
    pub(super) fragment: bool,
}

/// What a function does, with all that it calls.
#[derive(Clone, Copy, Default)]
struct Reach {
    vertex_only: Option<(Span, &'static str)>,
    fragment_only: Option<(Span, &'static str)>,
    inlined_expressions: usize,
}

pub(super) fn check(module: &Module) -> Result<Hooks, Fault> {
    let mut hooks = Hooks::default();
    let mut reaches = Vec::new();
    for (handle, function) in module.functions.iter() {
        let span = module.functions.get_span(handle);
        let reach = Reach::of(function, module, &reaches);
        reaches.push(reach);
        if reach.inlined_expressions > MAX_INLINED_EXPRESSIONS {
            let message = format!(
                "with its calls inlined, this has over {MAX_INLINED_EXPRESSIONS} operations"
            );
            return Err(Fault::within(span, message));
        }
        let (argument, result, misplaced, other_stage) = match function.name.as_deref() {
            Some("vertex") => {
                hooks.vertex = true;
                ("Vertex", "Vertex", reach.fragment_only, "fragment")
            }
            Some("fragment") => {
                hooks.fragment = true;
                ("Fragment", "vec4f", reach.vertex_only, "vertex")
            }
            _ => continue,
        };
        if signature(function, module) != Some((argument, result)) {
            let message = format!("this hook must take one `{argument}` and return a `{result}`");
            return Err(Fault::within(span, message));
        }
        if let Some((span, what)) = misplaced {
            return Err(Fault::within(
                span,
                format!("{what} is available only in the {other_stage} hook"),
            ));
        }
    }
    Ok(hooks)
}

/// The names of the types of a function's one argument and its result.
fn signature<'a>(function: &Function, module: &'a Module) -> Option<(&'a str, &'a str)> {
    let name = |ty| match &module.types[ty].inner {
        TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 } => Some("vec4f"),
        TypeInner::Struct { .. } => module.types[ty].name.as_deref(),
        _ => None,
    };
    let [argument] = function.arguments.as_slice() else { return None };
    name(argument.ty).zip(name(function.result.as_ref()?.ty))
}

impl Reach {
    fn of(function: &Function, module: &Module, earlier: &[Self]) -> Self {
        let mut reach = Self { inlined_expressions: function.expressions.len(), ..Self::default() };
        for (handle, expression) in function.expressions.iter() {
            let span = function.expressions.get_span(handle);
            match *expression {
                Expression::Derivative { .. } => {
                    reach.fragment_only.get_or_insert((span, "a derivative"));
                }
                Expression::GlobalVariable(global)
                    if module.global_variables[global].name.as_deref() == Some("attributes") =>
                {
                    reach.vertex_only.get_or_insert((span, "`attributes`"));
                }
                _ => {}
            }
        }
        reach.add_block(&function.body, module, earlier);
        reach
    }

    fn add_block(&mut self, block: &Block, module: &Module, earlier: &[Self]) {
        for (statement, &span) in block.span_iter() {
            match statement {
                Statement::Kill => {
                    self.fragment_only.get_or_insert((span, "`discard`"));
                }
                Statement::Call { function, .. } => {
                    if module.functions[*function].name.as_deref() == Some("sample_layer") {
                        self.fragment_only.get_or_insert((span, "`sample_layer`"));
                    }
                    let callee = earlier[function.index()];
                    self.vertex_only = self.vertex_only.or(callee.vertex_only);
                    self.fragment_only = self.fragment_only.or(callee.fragment_only);
                    self.inlined_expressions += callee.inlined_expressions + 1;
                }
                Statement::Block(inner) => self.add_block(inner, module, earlier),
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => {
                    self.add_block(first, module, earlier);
                    self.add_block(second, module, earlier);
                }
                Statement::Switch { cases, .. } => {
                    for case in cases {
                        self.add_block(&case.body, module, earlier);
                    }
                }
                _ => {}
            }
        }
    }
}
