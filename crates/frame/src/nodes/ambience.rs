//! Nodes that change the surroundings of the lit things inside them. Each works inside a camera or
//! around one.

use daybook_journal::{Ambience, Environment, ToneMapping};

use crate::Node;

impl Node {
    /// Lights this from all around.
    pub fn environment(self, environment: &Environment) -> Self {
        let environment = environment.clone();
        self.in_ambience(move |ambience| ambience.environment = Some(environment.clone()))
    }

    /// Lights this from all around, and shows that light behind it.
    pub fn sky(self, environment: &Environment) -> Self {
        let before_sky = self.wrapped(|child, env, journal| {
            journal.draw_sky();
            let lacks_camera = journal.projection().matrices().is_none();
            env.scoped(|scope| scope.wants_sky = lacks_camera, |env| child.execute(env, journal))
        });
        before_sky.environment(environment)
    }

    /// Has the meshes inside shade each other from the first directional light, and from spot
    /// lights.
    pub fn shadows(self) -> Self {
        self.in_ambience(|ambience| ambience.has_shadows = true)
    }

    /// Sets the factor on the light that physical materials and the sky send to the eye.
    pub fn exposure(self, exposure: f32) -> Self {
        self.in_ambience(move |ambience| ambience.exposure = exposure)
    }

    /// Sets how that light is brought within what a screen can show.
    pub fn tone_mapping(self, tone_mapping: ToneMapping) -> Self {
        self.in_ambience(move |ambience| ambience.tone_mapping = tone_mapping)
    }

    fn in_ambience(self, edit: impl Fn(&mut Ambience) + 'static) -> Self {
        self.wrapped(move |child, env, journal| {
            let (outer, mut inner) = (journal.ambience().clone(), journal.ambience().clone());
            edit(&mut inner);
            journal.set_ambience(&inner);
            let result = child.execute(env, journal);
            journal.set_ambience(&outer);
            result
        })
    }
}
