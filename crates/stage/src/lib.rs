//! 3D over the journal: posed models, the order of translucent things, and picking.
//!
//! An [`Actor`] is a model that is ready to draw, and a [`Prop`] is a mesh that is. A [`Stage`]
//! logs what is solid at once, and keeps glass and translucent parts until [`Stage::finish`]. A
//! [`Player`] poses a model by its clips, and a [`Picker`] finds what a ray meets.
//!
//! ```
//! use daybook_journal::Journal;
//! use daybook_mesh::{Model, ModelData, cube};
//! use daybook_stage::{Actor, Look, Player, Stage};
//!
//! let model = Model::new(ModelData::of_mesh(cube()))?;
//! let (actor, mut player) = (Actor::new(&model)?, Player::new(&model));
//! let (mut stage, mut journal) = (Stage::new(), Journal::new([640, 480]));
//!
//! player.advance(0.016);
//! stage.draw_actor(&mut journal, &actor, player.pose(), Look::default());
//! stage.finish(&mut journal);
//! # Ok::<(), daybook_mesh::MeshError>(())
//! ```

#![forbid(unsafe_code)]

// Imports run one way: each group uses only those before it.
mod player;
mod prop;

mod actor;
mod variants;

mod picker;
mod stage;

pub use self::actor::Actor;
pub use self::picker::{Hit, Picker};
pub use self::player::Player;
pub use self::prop::Prop;
pub use self::stage::{Look, Mark, Stage};
