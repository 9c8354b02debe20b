//! A clock for a model's clips, which fades from one to the next.

use daybook_mesh::{Model, Pose};

/// Poses a model by one clip at a time, and cross-fades when that changes. Its methods panic if
/// given the place of a clip that the model lacks.
#[derive(Clone, Debug)]
pub struct Player {
    model: Model,
    pose: Pose,
    playing: Option<Playing>,
    fade: Option<Fade>,
    /// What it fades from.
    earlier: Pose,
}

#[derive(Clone, Copy, Debug)]
struct Playing {
    clip: usize,
    seconds: f64,
    loops: bool,
}

#[derive(Clone, Copy, Debug)]
struct Fade {
    /// Without a clip, the earlier pose stands still.
    from: Option<Playing>,
    elapsed_seconds: f32,
    seconds: f32,
}

impl Player {
    /// A player in the model's default pose.
    pub fn new(model: &Model) -> Self {
        Self {
            model: model.clone(),
            pose: model.pose(),
            playing: None,
            fade: None,
            earlier: model.pose(),
        }
    }

    /// Fades to a clip that then loops, or with `None` to the default pose. Asking for what is
    /// playing already changes nothing, so a game can call this in every frame.
    pub fn play(&mut self, clip: impl Into<Option<usize>>, fade_seconds: f32) {
        let clip = clip.into();
        if clip != self.clip() {
            self.start(clip.map(|clip| Playing { clip, seconds: 0.0, loops: true }), fade_seconds);
        }
    }

    /// Fades to the start of a clip, which stops at its end.
    pub fn play_once(&mut self, clip: usize, fade_seconds: f32) {
        self.start(Some(Playing { clip, seconds: 0.0, loops: false }), fade_seconds);
    }

    /// Lets this much time pass. Scale it to play faster or slower.
    pub fn advance(&mut self, seconds: f32) {
        let seconds = if seconds.is_finite() { seconds } else { 0.0 };
        let from = self.fade.iter_mut().flat_map(|fade| &mut fade.from);
        from.chain(&mut self.playing).for_each(|playing| playing.seconds += f64::from(seconds));
        self.fade.iter_mut().for_each(|fade| fade.elapsed_seconds += seconds.abs());
        self.fade.take_if(|fade| fade.elapsed_seconds >= fade.seconds);

        set(&mut self.pose, self.playing);
        if let Some(fade) = self.fade {
            fade.from.inspect(|&from| set(&mut self.earlier, Some(from)));
            self.pose.blend(&self.earlier, 1.0 - fade.elapsed_seconds / fade.seconds);
        }
    }

    /// The clip that is playing, or fading in.
    pub fn clip(&self) -> Option<usize> {
        self.playing.map(|playing| playing.clip)
    }

    /// Whether the pose will still change as time passes.
    pub fn is_moving(&self) -> bool {
        let goes_on =
            |it: Playing| it.loops || it.seconds < self.model.clips[it.clip].seconds().into();
        self.fade.is_some() || self.playing.is_some_and(goes_on)
    }

    /// The pose as of now.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The same, to change by hand until the next [`advance`](Self::advance).
    pub fn pose_mut(&mut self) -> &mut Pose {
        &mut self.pose
    }

    fn start(&mut self, next: Option<Playing>, seconds: f32) {
        // A fade that is cut short goes on from the mixture that it had reached.
        let from = self.playing.filter(|_| self.fade.is_none());
        std::mem::swap(&mut self.pose, &mut self.earlier);
        self.fade = (seconds > 0.0).then_some(Fade { from, elapsed_seconds: 0.0, seconds });
        self.playing = next;
        self.advance(0.0);
    }
}

fn set(pose: &mut Pose, playing: Option<Playing>) {
    let seconds = playing.map_or(0.0, |it| match it.loops {
        true => pose.data().clips[it.clip].looped(it.seconds),
        false => it.seconds as f32,
    });
    pose.set_clip(playing.map(|it| it.clip), seconds);
}
