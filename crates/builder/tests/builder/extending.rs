//! A program's own kinds.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use daybook::Mesh;
use daybook::glam::Vec3;
use daybook::mesh::{cube, grid};
use daybook_builder::{Loader, Registry, SceneErrorKind, kinds};

use crate::support::{Folder, assert_mentions, triangles};

#[test]
fn a_registered_kind_is_checked_documented_and_built_once() {
    let builds = Arc::new(AtomicU32::new(0));
    let (counter, mut registry) = (Arc::clone(&builds), Registry::new());
    let own = kinds! {
        /// A stack of cubes.
        tower[inputs](
            /// How many.
            floors: u32 = 3,
        ) -> Mesh {
            counter.fetch_add(1, Ordering::Relaxed);
            inputs.warn("no lift");
            if floors == 0 {
                return Err("a tower needs a floor".into());
            }
            cube().repeat_at((0..floors).map(|floor| Vec3::Y * floor as f32))
        }
    };
    registry.register(own).unwrap();
    assert_mentions(
        &registry.reference(),
        &["### tower", "| `floors` | `count` | `3` | How many. |"],
    );

    let (folder, mut loader) = (Folder::new(), Loader::new(registry));
    let mut load = |tower: &str| {
        let nodes = format!(
            "t = {{ kind = 'tower' {tower} }}
             f = {{ kind = 'flip', mesh = 't' }}
             all = {{ kind = 'join', meshes = ['t', 't', 'f'] }}"
        );
        loader.load(folder.scene("a.toml", &nodes))
    };
    let scene = load("").unwrap();
    assert_eq!((triangles(&scene), builds.load(Ordering::Relaxed)), (108, 1));
    assert_mentions(&load("").unwrap().warnings()[0], &["a.toml:3: no lift"]);
    assert_mentions(load(", flors = 1").unwrap_err().message(), &["did you mean `floors`?"]);
    assert_mentions(
        &load(", floors = 0").unwrap_err().to_string(),
        &["a.toml:3: ", "needs a floor"],
    );
}

#[test]
fn a_kind_replaces_one_of_its_name_and_is_held_to_the_limits() {
    let mut registry = Registry::new();
    let own = kinds! {
        /// Ignores its input.
        flip(
            /// Anything.
            mesh: Mesh,
        ) -> Mesh {
            mesh.join(grid(1 << 20, 1 << 20))
        }
    };
    registry.register(own).unwrap();
    assert_eq!(registry.kinds().len(), Registry::new().kinds().len());
    let folder = Folder::new();
    let path = folder.scene("a.toml", "a.kind = 'cube'\nb = { kind = 'flip', mesh = 'a' }");
    assert_eq!(Loader::new(registry).load(path).unwrap_err().kind(), SceneErrorKind::TooLarge);
}

#[test]
fn a_default_of_the_wrong_type_is_refused() {
    let mut registry = Registry::new();
    let own = kinds! {
        /// A strip.
        strip(
            /// How long.
            quads: u32 = 1.5,
        ) -> Mesh {
            grid(quads, 1)
        }
    };
    let error = registry.register(own).unwrap_err();
    assert_mentions(&error.to_string(), &["`quads` of `strip` has a default that must be a whole"]);
    assert!(registry.kind("strip").is_err());
}
