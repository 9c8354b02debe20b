//! One build of a document. Unlike loading, it goes on past a mistake, and builds the nodes that
//! the output does not use. The node that is shown comes first, so that its picture waits for
//! nothing else.

use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use daybook::Id;
use daybook::mesh::BakeProgress;

use super::{Note, Order, Picture, Survey, samples};
use crate::error::Result;
use crate::graph::{Mistakes, Nodes};
use crate::loader::{Made, prepare};
use crate::weight::check_totals;
use crate::wording::quoted;
use crate::{Graph, GraphNode, Loader, SceneError, SceneErrorKind};

pub(super) struct Workshop {
    loader: Loader,
    /// How long each node that the loader remembers took to build, and to prepare and bake.
    times: HashMap<Id, Duration>,
    /// The nodes of the last build that ran to its end.
    kept: HashSet<Id>,
}

/// Nodes by their indices in the graph. One that is in neither map has an input with a mistake.
#[derive(Default)]
struct Outcome {
    made: Made,
    failed: HashMap<usize, SceneError>,
}

impl Workshop {
    pub(super) fn new(loader: Loader) -> Self {
        Self { loader, times: HashMap::new(), kept: HashSet::new() }
    }

    pub(super) fn run(
        &mut self,
        order: &Order,
        progress: &BakeProgress,
        show: impl FnOnce(Picture),
    ) -> Option<Survey> {
        let (mut mistakes, mut outcome, mut survey) =
            (Mistakes::patient(), Outcome::default(), Survey::default());
        match self.loader.read(&order.path, Some(&order.text), &mut mistakes) {
            Ok(nodes) => {
                if let Some(&shown) =
                    order.shown.as_ref().and_then(|name| nodes.top.nodes.get(name))
                {
                    self.picture(order, &nodes.showing(shown), progress, &mut outcome).map(show);
                }
                let all = Vec::from_iter(nodes.all.iter().enumerate());
                self.build(&nodes.showing(0), &all, progress, &mut outcome)
                    .unwrap_or_else(|error| mistakes.found.push((None, error)));
                (survey.notes, survey.params) =
                    (self.notes(&nodes, &outcome, order), nodes.top.params);
            }
            Err(error) => mistakes.found.push((None, error)),
        }
        for (node, error) in mistakes.found {
            let message = describe(&error, node.as_deref(), order);
            match node {
                Some(node) => {
                    _ = survey.notes.entry(node).or_default().mistake.get_or_insert(message);
                }
                None => survey.mistakes.push(message),
            }
        }
        survey.stamps = self.loader.stamps.clone();

        let made: HashSet<Id> = outcome.made.values().map(|(built, _)| built.id).collect();
        let is_wanted = |id| made.contains(&id) || self.kept.contains(&id);
        self.loader.cache.retain(is_wanted);
        self.times.retain(|&id, _| is_wanted(id));
        if progress.is_cancelled() {
            return None;
        }
        // What a mistake cuts off is likely to be wanted again in a moment.
        if survey.mistakes.is_empty() && survey.notes.values().all(|note| note.mistake.is_none()) {
            self.kept = made;
        }
        Some(survey)
    }

    fn picture(
        &mut self,
        order: &Order,
        graph: &Graph,
        progress: &BakeProgress,
        outcome: &mut Outcome,
    ) -> Option<Picture> {
        let used = graph.used();
        self.build(graph, &used, progress, outcome).ok()?;
        let index = used[used.len() - 1].0;
        let (built, start) = (outcome.made.get(&index)?.0.clone(), Instant::now());
        let scene = guarded(graph.output(), || {
            let product = samples::showing(&built.product)
                .map_err(|error| graph.output().error(SceneErrorKind::Build, error))?;
            let scene = self.loader.scene(graph.clone(), &outcome.made, &product, Vec::new())?;
            let has_baked = scene.bake_unless_cancelled(progress)?;
            *self.times.entry(built.id).or_default() +=
                if has_baked { start.elapsed() } else { Duration::ZERO };
            scene.check().map(|()| scene)
        });
        let scene = scene.map_err(|error| outcome.failed.insert(index, error)).ok()?;
        Some(Picture { order: order.clone(), scene, id: built.id })
    }

    /// Every node is weighed before any is prepared, so a scene that is past a limit costs nothing.
    fn build(
        &mut self,
        graph: &Graph,
        nodes: &[(usize, &GraphNode)],
        progress: &BakeProgress,
        outcome: &mut Outcome,
    ) -> Result {
        check_totals(nodes.iter().map(|(_, node)| *node))?;
        let (Outcome { made, failed }, mut new) = (outcome, Vec::new());
        let is_ready = |node: &GraphNode, made: &Made| {
            !progress.is_cancelled() && node.inputs().iter().all(|input| made.contains_key(input))
        };
        for &(index, node) in nodes {
            if is_ready(node, made) && !made.contains_key(&index) && !failed.contains_key(&index) {
                let start = Instant::now();
                match guarded(node, || self.loader.make(graph, index, made, progress)) {
                    Ok(_) => new.push((index, node, start.elapsed())),
                    Err(error) => drop(failed.insert(index, error)),
                }
            }
        }
        for (index, node, time) in new {
            let Some((built, weight)) = made.remove(&index).filter(|_| is_ready(node, made)) else {
                continue;
            };
            let start = Instant::now();
            match guarded(node, || {
                built.product.as_mesh().map(|mesh| prepare(node, mesh, progress)).transpose()
            }) {
                Ok(_) => {
                    self.times.entry(built.id).or_insert(time + start.elapsed());
                    made.insert(index, (built, weight));
                }
                Err(error) => drop(failed.insert(index, error)),
            }
        }
        Ok(())
    }

    fn notes(&self, nodes: &Nodes, outcome: &Outcome, order: &Order) -> HashMap<String, Note> {
        // A mistake in another file shows on the node that imports it.
        let own: HashSet<usize> = nodes.top.nodes.values().copied().collect();
        let mut blamed = Vec::<Option<&SceneError>>::new();
        for (index, node) in nodes.all.iter().enumerate() {
            let imported = node
                .inputs()
                .iter()
                .filter(|input| !own.contains(input))
                .find_map(|&input| blamed[input]);
            blamed.push(outcome.failed.get(&index).or(imported));
        }
        let note = |name: &str, index: usize| {
            let built = outcome.made.get(&index).map(|(built, _)| built);
            Note {
                output: Some(nodes.all[index].output()),
                mistake: blamed[index].map(|error| describe(error, Some(name), order)),
                warnings: built.map(|built| built.warnings.clone()).unwrap_or_default(),
                triangles: built
                    .and_then(|built| built.product.as_mesh()?.triangle_estimate().ok()),
                time: built.and_then(|built| self.times.get(&built.id).copied()),
            }
        };
        nodes.top.nodes.iter().map(|(name, &index)| (name.clone(), note(name, index))).collect()
    }
}

/// A program's own kind may panic, and that must not cost the user their editor.
fn guarded<T>(node: &GraphNode, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(node.error(SceneErrorKind::Build, "its code panicked")))
}

/// The message without what the user can see anyway: this file, and the node that it is shown on.
fn describe(error: &SceneError, node: Option<&str>, order: &Order) -> String {
    match (node, error.line()) {
        _ if error.path() != order.path => error.to_string(),
        (Some(node), _) => {
            error.message().trim_start_matches(&format!("in {}: ", quoted(node))).to_owned()
        }
        (None, Some(line)) => format!("line {line}: {}", error.message()),
        (None, None) => error.message().to_owned(),
    }
}
