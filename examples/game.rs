//! A game of bricks. The pointer or the arrow keys steer, and a click or Space serves.

use std::time::Duration;

use daybook::frame::{Env, Event, FixedStep, FrameError, Key, MainLoopItem, Response, Window};
use daybook::glam::{Vec2, vec2};
use daybook::paint::{Canvas, Fonts, Gradient, Path, Shape, TextStyle};
use daybook::{Color, Journal, Rect, Sdf};

const FIELD: Vec2 = vec2(800.0, 600.0);
const COURT: Rect = Rect::new(20.0, 60.0, 760.0, 560.0);
const RADIUS: f32 = 8.0;
const STEP: Duration = Duration::from_millis(4);
const CYAN: Color = Color::hex(0x67e8f9);
const ROWS: [u32; 6] = [0xf43f5e, 0xfb923c, 0xfacc15, 0x4ade80, 0x38bdf8, 0xa78bfa];

fn main() -> Result<(), FrameError> {
    Window::new("Bricks").with_size(FIELD.as_uvec2()).run(Game::new())
}

/// The rules, in the units of `FIELD` and in seconds.
#[derive(Default)]
struct Play {
    paddle_x: f32,
    ball: Vec2,
    /// `None` while the ball waits on the paddle.
    velocity: Option<Vec2>,
    bricks: Vec<(Rect, Color)>,
    sparks: Vec<Spark>,
    score: u32,
    lives: u32,
}

struct Spark {
    position: Vec2,
    velocity: Vec2,
    color: Color,
    life: f32,
}

impl Play {
    fn new() -> Self {
        let brick = |(row, column): (usize, usize)| {
            let rect =
                Rect::new(42.0 + 60.0 * column as f32, 110.0 + 26.0 * row as f32, 56.0, 22.0);
            (rect, Color::hex(ROWS[row]))
        };
        let bricks = (0..ROWS.len() * 12).map(|at| brick((at / 12, at % 12))).collect();
        Self { paddle_x: FIELD.x / 2.0, bricks, lives: 3, ..Self::default() }
    }

    fn paddle(&self) -> Rect {
        let x = self.paddle_x.clamp(COURT.min.x + 60.0, COURT.max.x - 60.0);
        Rect::from_center_size(vec2(x, 560.0), vec2(112.0, 14.0))
    }

    fn serve(&mut self) {
        if self.lives == 0 || self.bricks.is_empty() {
            *self = Self { paddle_x: self.paddle_x, ..Self::new() };
        } else {
            self.velocity.get_or_insert(vec2(150.0, -330.0));
        }
    }

    fn step(&mut self, env: &Env) {
        let seconds = env.delta().as_secs_f32();
        let held = |key| f32::from(env.is_key_down(key));
        self.paddle_x =
            self.paddle().center().x + (held(Key::Right) - held(Key::Left)) * 640.0 * seconds;
        self.sparks.retain_mut(|spark| {
            spark.position += spark.velocity * seconds;
            spark.life -= 2.0 * seconds;
            spark.life > 0.0
        });
        let paddle = self.paddle();
        let Some(mut velocity) = self.velocity else {
            self.ball = vec2(paddle.center().x, paddle.min.y - RADIUS - 2.0);
            return;
        };
        // Moving along one axis at a time tells which side of a brick was hit.
        for axis in 0..2 {
            let mut next = self.ball;
            next[axis] += velocity[axis] * seconds;
            let hit = self.bricks.iter().position(|(rect, _)| rect.expanded(RADIUS).contains(next));
            if let Some(index) = hit {
                let (rect, color) = self.bricks.swap_remove(index);
                self.sparks.extend((0..24).map(|spark| {
                    let velocity = Vec2::from_angle(spark as f32 * 2.4) * (30 + 9 * spark) as f32;
                    Spark { position: rect.center(), velocity, color, life: 1.0 }
                }));
                self.score += 10;
                velocity *= 1.008;
            }
            if hit.is_none() && COURT.expanded(-RADIUS).contains(next) {
                self.ball = next;
            } else {
                velocity[axis] *= -1.0;
            }
        }
        if velocity.y > 0.0 && paddle.expanded(RADIUS).contains(self.ball) {
            let aim = (self.ball.x - paddle.center().x) / 60.0;
            velocity = Vec2::from_angle(aim).rotate(Vec2::NEG_Y) * velocity.length();
        }
        let is_lost = self.ball.y > FIELD.y + RADIUS;
        self.lives -= u32::from(is_lost);
        self.velocity = (!is_lost && !self.bricks.is_empty()).then_some(velocity);
    }
}

pub(crate) struct Game {
    play: Play,
    clock: FixedStep,
    text: TextStyle,
    night: Gradient,
    tail: Gradient,
    heart: Path,
}

impl Game {
    pub(crate) fn new() -> Self {
        Self {
            play: Play::new(),
            clock: FixedStep::new(STEP),
            text: TextStyle::new(&Fonts::new(), 18.0).with_anchor(Vec2::splat(0.5)),
            night: Gradient::new([(0.0, Color::hex(0x272160)), (1.0, Color::hex(0x090b1a))]),
            tail: Gradient::new([(0.0, CYAN.with_alpha(0.6)), (1.0, Color::TRANSPARENT)]),
            heart: Path::new()
                .move_to(vec2(0.0, 10.0))
                .cubic_to(vec2(-22.0, -5.0), vec2(-6.0, -16.0), vec2(0.0, -5.0))
                .cubic_to(vec2(6.0, -16.0), vec2(22.0, -5.0), vec2(0.0, 10.0)),
        }
    }

    fn draw(&self, journal: &mut Journal) {
        let Self { play, text, .. } = self;
        journal.stroke(Shape::rounded_rect(COURT, 12.0), 2.0, CYAN.with_alpha(0.25));
        for &(rect, color) in &play.bricks {
            journal.draw_sdf(Sdf::rounded_rect(rect, 5.0).blurred(12.0), color.with_alpha(0.2));
            journal.fill(Shape::rounded_rect(rect, 5.0), color);
            let shine = Rect::from_min_size(rect.min + 3.0, vec2(rect.size().x - 6.0, 5.0));
            journal.fill(Shape::rounded_rect(shine, 2.5), Color::WHITE.with_alpha(0.3));
        }
        for &Spark { position, color, life, .. } in &play.sparks {
            journal.fill(Shape::circle(position, 1.0 + 3.0 * life), color.with_alpha(life));
        }
        if let Some(velocity) = play.velocity {
            let end = play.ball - velocity * 0.14;
            journal.stroke(Shape::line(play.ball, end), 12.0, self.tail.linear(play.ball, end));
        }
        journal.fill(Shape::circle(play.ball, RADIUS), Color::WHITE);
        journal.draw_sdf(Sdf::rounded_rect(play.paddle(), 7.0).blurred(16.0), CYAN.with_alpha(0.5));
        journal.fill(Shape::rounded_rect(play.paddle(), 7.0), CYAN);

        let bold = text.with_weight(700).with_size(22.0);
        let score = bold.with_anchor(vec2(0.0, 0.5)).layout(&format!("{:04}", play.score));
        journal.draw_text(&score, vec2(28.0, 32.0), Color::WHITE);
        for life in 0..3 {
            journal.push_matrix();
            journal.translate(vec2(760.0 - 30.0 * life as f32, 32.0));
            let alpha = if life < play.lives { 1.0 } else { 0.2 };
            journal.fill(&self.heart, Color::hex(ROWS[0]).with_alpha(alpha));
            journal.pop_matrix();
        }
        let (title, hint) = match play {
            Play { lives: 0, .. } => ("Game over", "Click or press Space to play again"),
            _ if play.bricks.is_empty() => ("You win!", "Click or press Space to play again"),
            Play { velocity: None, .. } => {
                ("Ready", "Steer with ← → or the pointer. Space serves.")
            }
            _ => return,
        };
        journal.draw_text(&bold.with_size(64.0).layout(title), vec2(400.0, 370.0), Color::WHITE);
        journal.draw_text(&text.layout(hint), vec2(400.0, 430.0), CYAN);
    }
}

/// The origin and zoom that centre the field in the window, as large as it fits.
fn placement(env: &Env) -> (Vec2, f32) {
    let zoom = (env.size() / FIELD).min_element();
    ((env.size() - FIELD * zoom) / 2.0, zoom)
}

impl MainLoopItem for Game {
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
        self.clock.run(env, |env| self.play.step(env));
        let sky = self.night.radial(env.size() * vec2(0.5, 0.2), env.size().max_element() * 0.7);
        journal.draw_rect(Rect::from_min_size(Vec2::ZERO, env.size()), sky);
        let (origin, zoom) = placement(env);
        journal.translate(origin);
        journal.scale(Vec2::splat(zoom));
        journal.push_clip(Rect::from_min_size(Vec2::ZERO, FIELD));
        self.draw(journal);
        journal.pop_clip();
        Ok(())
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        let (origin, zoom) = placement(env);
        match event {
            Event::PointerMoved { position } => self.play.paddle_x = (position.x - origin.x) / zoom,
            Event::PointerDown { .. } => self.play.serve(),
            _ if event.is_press_of(Key::Space) => self.play.serve(),
            _ if event.is_press_of(Key::Escape) => env.quit(),
            _ => return Response::Ignored,
        }
        Response::Consumed
    }
}
