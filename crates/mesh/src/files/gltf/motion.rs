//! Skins and animations. `places` gives the model's number for each of the file's nodes.

use glam::{Affine3A, DAffine3, Mat4};

use super::accessor::Accessors;
use super::document::get;
use super::fields::{INTERPOLATIONS, PROPERTIES, ours};
use super::schema;
use crate::files::context::Context;
use crate::files::error::{Result, malformed};
use crate::files::text::quoted;
use crate::{Clip, ModelNode, Property, Skin, Track, Transform};

fn place(places: &[Option<usize>], node: usize) -> Result<usize> {
    get("node", places, node)?.ok_or_else(|| malformed(format!("node {node} is its own ancestor")))
}

pub(super) fn skin(
    json: &schema::Skin,
    places: &[Option<usize>],
    accessors: &mut Accessors,
) -> Result<Skin> {
    let count = json.joints.len();
    let mut matrices = vec![Mat4::IDENTITY; count];
    if let Some(index) = json.inverse_bind_matrices {
        let numbers = accessors.numbers(index)?;
        if numbers.len() < 16 * count {
            return Err(malformed(format!("accessor {index} cannot hold {count} matrices")));
        }
        for (matrix, numbers) in matrices.iter_mut().zip(numbers.chunks_exact(16)) {
            *matrix = Affine3A::from_mat4(Mat4::from_cols_slice(numbers)).into();
        }
    }
    let nodes: Result<Vec<usize>> = json.joints.iter().map(|&node| place(places, node)).collect();
    Ok(Skin::new(nodes?.into_iter().zip(matrices)))
}

/// A track that cannot be played is left out, since the model is whole without it.
pub(super) fn clip(
    json: &schema::Animation,
    places: &[Option<usize>],
    nodes: &mut [ModelNode],
    accessors: &mut Accessors,
    context: &mut Context,
) -> Clip {
    let mut clip = Clip::new(&json.name, []);
    for channel in &json.channels {
        match track(json, channel, places, nodes, accessors) {
            Ok(track) => clip.tracks.extend(track),
            Err(cause) => context.note(format!("part of an animation was left out: {cause}")),
        }
    }
    clip
}

fn track(
    json: &schema::Animation,
    channel: &schema::Channel,
    places: &[Option<usize>],
    nodes: &mut [ModelNode],
    accessors: &mut Accessors,
) -> Result<Option<Track>> {
    let schema::Target { node, path } = &channel.target;
    let (Some(node), Some(property)) = (*node, ours(&PROPERTIES, path)) else {
        return Err(malformed(format!("it changes {}, and not a node", quoted(path))));
    };
    let (node, keys) = (place(places, node)?, get("sampler", &json.samplers, channel.sampler)?);
    if property == Property::Weights && nodes[node].weights.is_empty() {
        return Ok(None);
    }
    let interpolation = ours(&INTERPOLATIONS, keys.interpolation.as_deref().unwrap_or("LINEAR"));
    let interpolation =
        interpolation.ok_or_else(|| malformed("there is an unknown interpolation"))?;
    let (times, values) = (accessors.numbers(keys.input)?, accessors.numbers(keys.output)?);
    let track = Track { node, property, interpolation, times, values };
    track.check(nodes[node].weights.len())?;
    // An animated node should have no matrix, but exporters give it one.
    if let Some(transform) =
        Transform::of(nodes[node].base).filter(|_| nodes[node].base != DAffine3::IDENTITY)
    {
        (nodes[node].base, nodes[node].transform) = (DAffine3::IDENTITY, transform);
    }
    Ok(Some(track))
}
