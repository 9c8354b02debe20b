//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, value_parser};
use daybook::frame::BackendKind;
use daybook::glam::{DVec3, UVec2};
use daybook::{Batching, Color};
use daybook_builder::{Loader, Unit, ViewOptions};

/// Edits, shows, renders and converts Daybook scenes, model files and SVGs.
#[derive(Parser)]
#[command(
    name = "daybook",
    version,
    after_help = "\
FILE is a scene (TOML), a model (.obj, .stl, .ply, .gltf or .glb) or a drawing (.svg or .svgz).

Examples:
  daybook edit                          Wire a scene together from nodes
  daybook view garden.toml              Edit the file, and the window follows
  daybook render castle.obj -o out.png  A model gets a fitted camera and lights
  daybook export garden.toml -o out.glb
  daybook nodes torus"
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Edit a scene as a graph of nodes, with a live preview
    #[command(after_help = "Example:\n  daybook edit garden.toml")]
    Edit {
        /// A scene, which need not exist yet; or a model, an image or an SVG to start one with
        file: Option<PathBuf>,
        /// A folder whose files a model or an SVG may name, besides those near it
        #[arg(long, value_name = "FOLDER")]
        root: Option<PathBuf>,
        /// The window's size
        #[arg(long, value_name = "WxH", default_value = "1400x900", value_parser = size)]
        size: UVec2,
        #[command(flatten)]
        backend: BackendChoice,
    },

    /// Show FILE in a window, and load it again whenever it is saved
    #[command(after_help = "\
Drag to orbit, right-drag to pan and scroll to zoom; F fits the camera again. Left and Right choose a
model's clip, and Space pauses it. F3 hides the inspector; Escape quits.

Example:
  daybook view garden.toml --backend wgpu")]
    View {
        #[command(flatten)]
        input: Input,
        /// The window's size [default: the scene's]
        #[arg(long, value_name = "WxH", value_parser = size)]
        size: Option<UVec2>,
        #[command(flatten)]
        look: Look,
        /// The time that the clock starts at
        #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds, allow_negative_numbers = true)]
        time: Duration,
        #[command(flatten)]
        backend: BackendChoice,
        #[command(flatten)]
        batching: BatchingChoice,
    },

    /// Draw FILE into a PNG, with no display needed
    #[command(after_help = "\
Examples:
  daybook render garden.toml -o garden.png --size 1920x1080 --time 2.5
  daybook render garden.toml -o out.png --frames 90    Writes out-0000.png to out-0089.png")]
    Render(Render),

    /// Write FILE's mesh as a model
    #[command(after_help = "\
Examples:
  daybook export garden.toml -o garden.glb
  daybook export box.toml -o lid.stl --node lid --set width=120
  daybook export scan.ply -o scan.glb --unit mm")]
    Export {
        #[command(flatten)]
        input: Input,
        /// The model to write: .glb, .obj, .stl or .ply
        #[arg(short, long, value_name = "MODEL")]
        output: PathBuf,
        /// What FILE's numbers measure. A .glb is then written in metres, and a .stl in millimetres
        /// [default: the scene's]
        #[arg(long, ignore_case = true, value_parser = word::<Unit>(&["mm", "cm", "m", "in"]))]
        unit: Option<Unit>,
    },

    /// Print the triangles, area, volume and bounds of FILE's mesh, and its parameters, nodes,
    /// materials and clips
    #[command(after_help = "Example:\n  daybook info castle.obj --json")]
    Info {
        #[command(flatten)]
        input: Input,
        /// Print one JSON object, with triangles, area, volume, closed, min, max, params, nodes,
        /// materials, clips and warnings
        #[arg(long)]
        json: bool,
    },

    /// Print the batch tree of one frame, and why each batch ended
    #[command(after_help = "Example:\n  daybook batches garden.toml --batching three-level")]
    Batches {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        shot: Shot,
    },

    /// Look for mistakes in FILE and all that it uses
    #[command(after_help = "Example:\n  daybook check garden.toml")]
    Check {
        #[command(flatten)]
        input: Input,
    },

    /// List the kinds of node, or describe one
    #[command(after_help = "Examples:\n  daybook nodes\n  daybook nodes camera")]
    Nodes {
        /// The kind to describe
        kind: Option<String>,
        /// Print the whole reference as Markdown
        #[arg(long, conflicts_with = "kind")]
        markdown: bool,
    },
}

#[derive(Args)]
pub(crate) struct Input {
    /// A scene, a model or an SVG
    pub(crate) file: PathBuf,
    /// A folder whose files a model or an SVG may name, besides those near it
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// A value for one of the scene's [params]: a number, an expression or text
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
    /// The node to use in place of the scene's output
    #[arg(long, value_name = "NAME")]
    node: Option<String>,
}

impl Input {
    pub(crate) fn loader(&self) -> Loader {
        let loader = self.root.iter().fold(Loader::default(), Loader::with_model_root);
        let mut loader = self.node.as_deref().into_iter().fold(loader, Loader::with_output);
        self.settings.iter().for_each(|(name, value)| loader.set_param(name, &**value));
        loader
    }
}

#[derive(Args)]
pub(crate) struct Render {
    #[command(flatten)]
    pub(crate) input: Input,
    /// The picture to write
    #[arg(short, long, value_name = "PNG")]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) shot: Shot,
    /// How many frames to write. If there are several, each has its number in its name
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) frames: u32,
    /// Frames in each second
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..))]
    pub(crate) fps: u32,
    #[command(flatten)]
    pub(crate) backend: BackendChoice,
}

/// Which frame to draw, and how.
#[derive(Args)]
pub(crate) struct Shot {
    /// The size in pixels [default: the scene's]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub(crate) size: Option<UVec2>,
    /// The time of the first frame
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds, allow_negative_numbers = true)]
    pub(crate) time: Duration,
    #[command(flatten)]
    pub(crate) batching: BatchingChoice,
    #[command(flatten)]
    pub(crate) look: Look,
}

/// How a 3D scene is seen.
#[derive(Args)]
pub(crate) struct Look {
    /// Where the camera stands [default: the scene's, or where it sees everything]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    eye: Option<DVec3>,
    /// What it looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    target: Option<DVec3>,
    /// The angle that it sees across the shorter side of the picture
    #[arg(long, value_name = "DEGREES", value_parser = field_of_view)]
    fov: Option<f32>,
    /// The axis that is up in FILE
    #[arg(long, default_value = "y", ignore_case = true, value_parser = ["y", "z"])]
    up: String,
    /// A Radiance .hdr panorama. There is then no other light but FILE's own
    #[arg(long, value_name = "HDR")]
    environment: Option<PathBuf>,
    /// Show the environment behind everything
    #[arg(long)]
    sky: bool,
    /// The colour behind everything, as in '#404040'
    #[arg(long, value_name = "COLOUR")]
    background: Option<Color>,
    /// Have lights cast shadows
    #[arg(long)]
    shadows: bool,
    /// The clip that a model plays, counted from 0 if it is a number
    #[arg(long, value_name = "NAME|INDEX")]
    animation: Option<String>,
}

impl Look {
    pub(crate) fn options(&self) -> ViewOptions {
        let mut options = ViewOptions::default();
        (options.eye, options.target) = (self.eye, self.target);
        options.field_of_view_radians = self.fov.map(f32::to_radians);
        options.is_z_up = self.up.eq_ignore_ascii_case("z");
        (options.environment, options.has_sky) = (self.environment.clone(), self.sky);
        (options.background, options.has_shadows) = (self.background, self.shadows);
        options.animation.clone_from(&self.animation);
        options
    }
}

#[derive(Args)]
pub(crate) struct BackendChoice {
    /// What draws [default: $DAYBOOK_BACKEND, or gl]
    #[arg(long, ignore_case = true, value_parser = word::<BackendKind>(&["gl", "wgpu"]))]
    backend: Option<BackendKind>,
}

impl BackendChoice {
    pub(crate) fn kind(&self) -> crate::Result<BackendKind> {
        Ok(self.backend.map_or_else(BackendKind::from_env, Ok)?)
    }
}

#[derive(Args)]
pub(crate) struct BatchingChoice {
    /// How draws are joined into batches
    #[arg(long, default_value = "merged", value_parser = word::<Batching>(&["merged", "three-level", "unbatched"]))]
    pub(crate) batching: Batching,
}

fn word<T>(words: &'static [&str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(words).try_map(|word| word.parse::<T>())
}

fn size(text: &str) -> Result<UVec2, String> {
    let limit = daybook::Texture::MAX_SIDE_PX;
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=limit).contains(side));
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("expected a width and a height from 1 to {limit}, as in 1280x720"))
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("expected a name and a value, as in width=120")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn point(text: &str) -> Result<DVec3, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    let point = numbers.and_then(|it| <[f64; 3]>::try_from(it).ok()).map(DVec3::from);
    point.filter(|it| it.as_vec3().is_finite()).ok_or("expected three numbers, as in 0,1.5,-4")
}

fn field_of_view(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|&it| it > 0.0 && it < 180.0)
        .ok_or("expected degrees between 0 and 180")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds that is not negative, as in 2.5")
}
