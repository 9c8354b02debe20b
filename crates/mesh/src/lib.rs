//! Lazy, composable meshes with fast baking and model files.
