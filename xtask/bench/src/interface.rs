//! One frame of egui's demo windows. Their library is a release behind egui, so a program of its
//! own runs them and prints the triangles, which every painter then draws.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use egui::epaint::{ImageDelta, Primitive, Vertex};
use egui::{ClippedPrimitive, Color32, ColorImage, Mesh, TextureId, TextureOptions, TexturesDelta};
use serde::{Deserialize, Serialize};

/// What egui asked to have painted.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Interface {
    /// The number, the size and the premultiplied pixels of each texture.
    pub textures: Vec<(u64, [usize; 2], Vec<[u8; 4]>)>,
    /// The meshes, from the back.
    pub pieces: Vec<Piece>,
}

/// A mesh of an [`Interface`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Piece {
    /// Two corners of its clip.
    pub clip: [[f32; 2]; 2],
    /// The number of its texture.
    pub texture: u64,
    /// Positions, texture coordinates and premultiplied colours.
    pub vertices: Vec<([f32; 2], [f32; 2], [u8; 4])>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Interface {
    /// Runs the demo, and returns its meshes `scale` times over, and its textures.
    pub fn capture(scale: usize) -> Result<(Vec<ClippedPrimitive>, TexturesDelta)> {
        let program = std::env::current_exe()?
            .with_file_name(format!("peer-egui-glow{}", std::env::consts::EXE_SUFFIX));
        let output =
            Command::new(program).arg("--capture").output().context("cannot run egui's demo")?;
        ensure!(output.status.success(), "egui's demo failed");
        let Self { textures, pieces } = serde_json::from_slice(&output.stdout)?;

        let color = |[r, g, b, a]: [u8; 4]| Color32::from_rgba_premultiplied(r, g, b, a);
        let mut delta = TexturesDelta::default();
        for (id, size, pixels) in textures {
            let image = ColorImage::new(size, pixels.into_iter().map(color).collect());
            delta
                .set
                .entry(TextureId::Managed(id))
                .or_default()
                .push(ImageDelta::full(image, TextureOptions::LINEAR));
        }
        let primitive = |Piece { clip, texture, vertices, indices }: &Piece| {
            let vertices = vertices
                .iter()
                .map(|&(at, uv, tint)| Vertex { pos: at.into(), uv: uv.into(), color: color(tint) })
                .collect();
            let mesh = Mesh {
                vertices,
                indices: indices.clone(),
                texture_id: TextureId::Managed(*texture),
            };
            ClippedPrimitive {
                clip_rect: egui::Rect::from_min_max(clip[0].into(), clip[1].into()),
                primitive: Primitive::Mesh(mesh),
            }
        };
        Ok(((0..scale).flat_map(|_| &pieces).map(primitive).collect(), delta))
    }
}
