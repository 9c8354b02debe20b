//! Records the groups of usvg's tree. One becomes a layer only where the picture would differ
//! otherwise.

use std::collections::HashMap;

use daybook_base::{Filter, Image, Sampler};
use daybook_journal::{BlendMode, Effects, Journal, MaskMode, Recording, Rect, Texture};
use glam::{Affine2, Vec2};
use usvg::{ClipPath, Group, ImageKind, ImageRendering, Node, Tree};

use super::error::Result;
use super::path_data::path_of;
use super::tally::Tally;
use super::{Svg, SvgError, SvgErrorKind, filters};
use crate::canvas::{lifted, push_soft_clip};
use crate::{Canvas, FillRule, Gradient, Path};

pub(super) struct Drawing<'a> {
    tally: &'a Tally,
    canvas: Rect,
    /// From the local units to those of the canvas, also within a pattern's own recording.
    pub(super) canvas_from_local: Affine2,
    /// As a multiple of the canvas.
    layer_area: f32,
    nodes: u64,
    image_pixels: u64,
    /// By the file's bytes, unless they could not be read.
    textures: HashMap<&'a [u8], Option<Texture>>,
    /// By address.
    pub(super) gradients: HashMap<*const usvg::BaseGradient, Gradient>,
}

pub(super) fn record(tree: &Tree, tally: &Tally) -> Result<Recording> {
    let mut drawing = Drawing {
        tally,
        canvas: Rect::new(0.0, 0.0, tree.size().width(), tree.size().height()),
        canvas_from_local: Affine2::IDENTITY,
        layer_area: 0.0,
        nodes: 0,
        image_pixels: 0,
        textures: HashMap::new(),
        gradients: HashMap::new(),
    };
    let mut outcome = Ok(());
    let recording = Recording::new(|journal| outcome = drawing.tree(journal, tree));
    outcome.and(recording.map_err(|error| SvgError::new(SvgErrorKind::TooLarge, error)))
}

impl<'a> Drawing<'a> {
    fn tree(&mut self, journal: &mut Journal, tree: &'a Tree) -> Result {
        let (root, view) =
            (tree.root(), Rect::new(0.0, 0.0, tree.size().width(), tree.size().height()));
        let Some(bounds) = root.layer_bounding_box().map(rect_of) else { return Ok(()) };
        let overflows = bounds.union(view) != view;
        if overflows {
            journal.push_clip(view);
        }
        // Its blend modes do not reach what it is drawn over.
        let is_isolated = has_blending(root);
        if is_isolated {
            self.push_layer(journal, &Effects::new(), Some(view), 1)?;
        }
        self.children(journal, root, 1.0)?;
        if is_isolated {
            journal.pop_layer();
        }
        if overflows {
            journal.pop_clip();
        }
        Ok(())
    }

    /// An `opacity` is only given for a single fill or stroke.
    pub(super) fn children(
        &mut self,
        journal: &mut Journal,
        group: &'a Group,
        opacity: f32,
    ) -> Result {
        for node in group.children() {
            self.nodes += 1;
            SvgError::check("elements", self.nodes, Svg::MAX_ELEMENTS)?;
            match node {
                Node::Group(group) => self.group(journal, group)?,
                Node::Text(text) => self.group(journal, text.flattened())?,
                Node::Path(path) if path.is_visible() => self.path(journal, path, opacity)?,
                Node::Image(image) if image.is_visible() => self.image(journal, image)?,
                Node::Path(_) | Node::Image(_) => {}
            }
        }
        Ok(())
    }

    fn group(&mut self, journal: &mut Journal, group: &'a Group) -> Result {
        self.under(journal, group.transform(), |drawing, journal| match group.should_isolate() {
            true => drawing.group_with_effects(journal, group),
            false => drawing.children(journal, group, 1.0),
        })
    }

    fn group_with_effects(&mut self, journal: &mut Journal, group: &'a Group) -> Result {
        let (mut clip_count, mut drawn_clips) = (0, Vec::new());
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            match push_lone_shape(journal, clip) {
                true => clip_count += 1,
                false => drawn_clips.push(clip),
            }
        }
        let (opacity, mode) =
            (group.opacity().get(), filters::blend_mode_at(group.blend_mode() as usize));
        let is_masked = group.mask().is_some() || !drawn_clips.is_empty();
        let is_one_shape = match group.children() {
            [Node::Path(path)] => path.fill().is_none() || path.stroke().is_none(),
            _ => false,
        };
        let fades_as_a_whole = opacity < 1.0 && !(is_one_shape && group.filters().is_empty());
        let has_layer =
            is_masked || fades_as_a_whole || mode != BlendMode::Normal || has_blending(group);

        let bounds = group.layer_bounding_box().map(rect_of);
        if has_layer {
            let effects = Effects::new().with_opacity(opacity).with_blend_mode(mode);
            self.push_layer(journal, &effects, bounds, 1 + usize::from(mode != BlendMode::Normal))?;
        }
        // The first filter is the innermost.
        for filter in group.filters().iter().rev() {
            let effects = Effects::new().with_graph(filters::graph_of(filter, self.tally));
            let steps = filter.nodes().iter().map(|step| step.inputs.len().max(1));
            self.push_layer(
                journal,
                &effects,
                Some(rect_of(filter.rect())),
                1 + steps.sum::<usize>(),
            )?;
        }
        self.children(journal, group, if has_layer { 1.0 } else { opacity })?;
        group.filters().iter().for_each(|_| journal.pop_layer());
        for clip in drawn_clips {
            self.count_area(bounds, 1)?;
            journal.start_mask(MaskMode::Alpha);
            self.under(journal, clip.transform(), |drawing, journal| {
                drawing.children(journal, clip.root(), 1.0)
            })?;
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            self.count_area(bounds, 1)?;
            journal.start_mask(mask_mode_of(mask));
            push_soft_clip(journal, rect_of(mask.rect()).into());
            self.children(journal, mask.root(), 1.0)?;
        }
        if has_layer {
            journal.pop_layer();
        }
        (0..clip_count).for_each(|_| journal.pop_clip());
        Ok(())
    }

    fn image(&mut self, journal: &mut Journal, image: &'a usvg::Image) -> Result {
        let bytes = match image.kind() {
            ImageKind::SVG(tree) => return self.tree(journal, tree),
            ImageKind::JPEG(bytes)
            | ImageKind::PNG(bytes)
            | ImageKind::GIF(bytes)
            | ImageKind::WEBP(bytes) => bytes,
        };
        let size = Vec2::new(image.size().width(), image.size().height());
        if !self.textures.contains_key(&bytes[..]) {
            self.image_pixels += size.as_u64vec2().element_product();
            SvgError::check("pixels of images", self.image_pixels, Svg::MAX_IMAGE_PIXELS)?;
            let decoded = Image::decode(bytes).map_err(|error| error.to_string());
            let texture =
                decoded.and_then(|it| Texture::from_image(&it).map_err(|error| error.to_string()));
            let warn = |why| self.tally.warn(format!("an image is left out: {why}"));
            self.textures.insert(bytes, texture.map_err(warn).ok());
        }
        let Some(texture) = &self.textures[&bytes[..]] else { return Ok(()) };
        let sampler = match image.rendering_mode() {
            ImageRendering::OptimizeSpeed
            | ImageRendering::CrispEdges
            | ImageRendering::Pixelated => Sampler::NEAREST,
            _ => Sampler::LINEAR.with_mipmaps(Filter::Linear),
        };
        // A photograph that was turned upright may no longer have the shape that usvg made room
        // for.
        let own_size = texture.size_px().as_vec2();
        let rect = Rect::from_center_size(size / 2.0, own_size * (size / own_size).min_element());
        let frame = Path::from_iter([
            rect.min,
            rect.min.with_x(rect.max.x),
            rect.max,
            rect.max.with_x(rect.min.x),
        ]);
        journal.fill(&frame, &texture.with_sampler(sampler));
        Ok(())
    }

    fn under(
        &mut self,
        journal: &mut Journal,
        transform: usvg::Transform,
        draw: impl FnOnce(&mut Self, &mut Journal) -> Result,
    ) -> Result {
        let outer = self.canvas_from_local;
        self.canvas_from_local *= matrix_of(transform);
        journal.push_matrix();
        journal.transform(lifted(matrix_of(transform)));
        draw(self, journal)?;
        journal.pop_matrix();
        self.canvas_from_local = outer;
        Ok(())
    }

    fn push_layer(
        &mut self,
        journal: &mut Journal,
        effects: &Effects,
        bounds: Option<Rect>,
        times: usize,
    ) -> Result {
        journal.push_layer(effects);
        self.count_area(bounds, times)
    }

    /// Counts the share of the canvas that `bounds` cover, this many times.
    pub(super) fn count_area(&mut self, bounds: Option<Rect>, times: usize) -> Result {
        let Some(Rect { min, max }) = bounds else { return Ok(()) };
        let [x, y] = [self.canvas_from_local.x_axis, self.canvas_from_local.y_axis];
        let size = x.abs() * (max.x - min.x) + y.abs() * (max.y - min.y);
        self.layer_area +=
            (size / self.canvas.size()).min(Vec2::ONE).element_product() * times as f32;
        SvgError::check(
            "times the drawing's area in layers",
            self.layer_area as u64,
            Svg::MAX_LAYER_AREA,
        )
    }
}

/// Clips to the clip path if that is one shape, and says whether it is.
fn push_lone_shape(journal: &mut Journal, clip: &ClipPath) -> bool {
    let (mut group, mut transform) = (clip.root(), clip.transform());
    while let [Node::Group(inner)] = group.children()
        && inner.clip_path().is_none()
    {
        (group, transform) = (inner, transform.pre_concat(inner.transform()));
    }
    let [Node::Path(shape)] = group.children() else { return false };
    let Some(fill) = shape.fill().filter(|_| shape.is_visible()) else { return false };
    let path = path_of(shape.data()).with_fill_rule(fill_rule_of(fill));
    journal.push_matrix();
    journal.transform(lifted(matrix_of(transform)));
    push_soft_clip(journal, path.as_rect().map_or((&path).into(), Into::into));
    journal.pop_matrix();
    true
}

/// Whether anything in the group blends with what is outside it.
fn has_blending(group: &Group) -> bool {
    group.children().iter().any(|node| match node {
        Node::Group(inner) if inner.should_isolate() => {
            inner.blend_mode() != usvg::BlendMode::Normal
        }
        Node::Group(inner) => has_blending(inner),
        _ => false,
    })
}

fn mask_mode_of(mask: &usvg::Mask) -> MaskMode {
    match (mask.kind(), mask.color_interpolation()) {
        (usvg::MaskType::Alpha, _) => MaskMode::Alpha,
        (_, usvg::ColorInterpolation::SRGB) => MaskMode::Luminance,
        (_, usvg::ColorInterpolation::LinearRGB) => MaskMode::LinearLuminance,
    }
}

pub(super) fn fill_rule_of(fill: &usvg::Fill) -> FillRule {
    if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero }
}

pub(super) fn matrix_of(usvg::Transform { sx, kx, ky, sy, tx, ty }: usvg::Transform) -> Affine2 {
    Affine2::from_cols_array(&[sx, ky, kx, sy, tx, ty])
}

pub(super) fn rect_of(rect: usvg::NonZeroRect) -> Rect {
    Rect { min: Vec2::new(rect.left(), rect.top()), max: Vec2::new(rect.right(), rect.bottom()) }
}
