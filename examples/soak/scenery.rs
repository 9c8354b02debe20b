//! Small frames of paths, layers, drawings and posed models, none quite like the one before.

use std::error::Error;

use daybook::frame::Camera;
use daybook::glam::{Vec2, vec2};
use daybook::paint::{Canvas, Gradient, Path, Shape, Stroke, Svg};
use daybook::stage::{Actor, Look, Player, Stage};
use daybook::{Ambience, Backend, BlendMode, Color, Effects, Journal, Rect};

use crate::figure;

const SCREEN: Rect = Rect::new(0.0, 0.0, 48.0, 48.0);

/// How long a model lives before another takes its place.
const MODEL_FRAMES: u32 = 100;

pub(crate) struct Scenery {
    journal: Journal,
    stage: Stage,
    actor: Actor,
    player: Player,
    /// It lives throughout, at a new scale in every frame.
    leaf: Path,
    frame: u32,
}

impl Scenery {
    pub(crate) fn new() -> Result<Self, Box<dyn Error>> {
        let model = figure::model()?;
        Ok(Self {
            journal: Journal::new(SCREEN.size().as_uvec2()),
            stage: Stage::new(),
            actor: Actor::new(&model)?,
            player: Player::new(&model),
            leaf: Path::from_svg("M2 2Q14 0 16 16Q0 14 2 2z")?,
            frame: 0,
        })
    }

    pub(crate) fn frame(&mut self, backend: &mut dyn Backend) -> Result<(), Box<dyn Error>> {
        self.frame += 1;
        self.journal.reset();
        self.journal.clear(Color::BLACK);
        self.draw_flat()?;
        self.draw_figure()?;
        self.journal.flush(backend)?;
        Ok(())
    }

    fn draw_flat(&mut self) -> Result<(), Box<dyn Error>> {
        let Self { journal, leaf, frame, .. } = self;
        let share = (*frame as f32 * 0.618).fract();
        let tip = vec2(40.0 * share, 40.0);
        let wedge = Path::from_iter([Vec2::ZERO, vec2(30.0, 5.0), tip]);
        let fade = Gradient::new([(0.0, Color::RED), (share, Color::BLUE)]);
        let drawing = Svg::from_bytes(format!(
            r##"<svg viewBox="0 0 9 9">
                <pattern id="dots" width="0.3" height="0.3"><circle r="{share}"/></pattern>
                <path d="M{share} 0 9 3 4 9z" fill="url(#dots)" stroke="red" opacity="0.5"/>
            </svg>"##
        ))?;

        let blurred = Effects::new().with_blur(6.0 * share).with_blend_mode(BlendMode::Overlay);
        journal.push_layer(&blurred);
        journal.fill(&wedge, fade.linear(Vec2::ZERO, tip));
        journal.push_clip_shape(&wedge);
        journal.draw_svg(&drawing, SCREEN);
        journal.pop_clip();
        journal.pop_layer();

        journal.push_layer(&Effects::new().with_shadow(Vec2::ONE, 3.0 * share, Color::GRAY));
        journal.push_matrix();
        journal.scale(Vec2::splat(1.0 + 2.0 * share));
        journal.stroke(&*leaf, Stroke::new(1.5), Color::GREEN);
        journal.fill(Shape::circle(tip, 4.0), Color::WHITE);
        journal.pop_matrix();
        journal.pop_layer();
        Ok(())
    }

    fn draw_figure(&mut self) -> Result<(), Box<dyn Error>> {
        let Self { journal, stage, actor, player, frame, .. } = self;
        if frame.is_multiple_of(MODEL_FRAMES) {
            let model = figure::model()?;
            (*actor, *player) = (Actor::new(&model)?, Player::new(&model));
        }
        player.play(Some(if *frame % 40 < 20 { figure::WALK } else { figure::WAVE }), 0.2);
        player.advance(0.016);

        let mut ambience = Ambience::default();
        // Shadows are slow in software.
        ambience.has_shadows = frame.is_multiple_of(10);
        journal.set_ambience(&ambience);
        let camera = Camera::default().fitted(actor.bounds(player.pose()));
        journal.set_projection(camera.projection(SCREEN.size()));
        stage.draw_actor(journal, actor, player.pose(), Look::default());
        journal.transform(player.pose().matrix(figure::LEFT_FOREARM));
        journal.draw_rect(Rect::UNIT, Color::YELLOW);
        stage.finish(journal);
        Ok(())
    }
}
