//! Assertions on pixels. Colours are `0xRRGGBBAA` as stored, that is, premultiplied.
//!
//! A failure saves the picture as a PNG and says where.

use std::path::Path;

use daybook::Pixels;

/// What rounding may change in each channel.
const ROUNDING: u8 = 1;

/// What one driver drew under one strategy.
#[derive(Clone)]
pub(crate) struct Picture {
    label: String,
    pixels: Pixels,
}

impl Picture {
    pub(crate) fn new(label: impl Into<String>, pixels: Pixels) -> Self {
        Self { label: label.into(), pixels }
    }

    /// Adds to what a failure says about the picture.
    pub(crate) fn labelled(self, detail: impl std::fmt::Debug) -> Self {
        Self { label: format!("{}-{detail:?}", self.label), ..self }
    }

    pub(crate) fn pixel(&self, x: u32, y: u32) -> u32 {
        u32::from_be_bytes(self.pixels.pixel(x, y))
    }

    /// Every position, row by row.
    pub(crate) fn positions(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let size = self.pixels.size_px();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| (x, y)))
    }

    /// Whether a pixel differs from a neighbour by more than `tolerance`.
    fn is_on_edge(&self, x: u32, y: u32, tolerance: u8) -> bool {
        let last = self.pixels.size_px() - 1;
        let around = |at: u32, last: u32| at.saturating_sub(1)..=last.min(at + 1);
        let differs = |u, v| distance(self.pixel(u, v), self.pixel(x, y)) > tolerance;
        around(y, last.y).any(|v| around(x, last.x).any(|u| differs(u, v)))
    }

    /// Fails if more than `allowed` pixels are further than `tolerance` from what is `expected`.
    #[track_caller]
    fn check(&self, tolerance: u8, allowed: usize, expected: impl Fn(u32, u32) -> Option<u32>) {
        let wrong: Vec<_> = self
            .positions()
            .filter_map(|(x, y)| Some((x, y, self.pixel(x, y), expected(x, y)?)))
            .filter(|&(.., actual, expected)| distance(actual, expected) > tolerance)
            .collect();
        if wrong.len() > allowed {
            let first: Vec<_> = (wrong.iter().take(8))
                .map(|(x, y, is, not)| format!("({x}, {y}) is {is:08x}, not {not:08x}"))
                .collect();
            let (label, count, first, path) =
                (&self.label, wrong.len(), first.join("\n"), self.save());
            panic!("{label}: {count} pixels are off by more than {tolerance}\n{first}\nsee {path}");
        }
    }

    fn save(&self) -> String {
        if cfg!(target_family = "wasm") {
            return "the native test for the right picture".into();
        }
        let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
        let path =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{test}-{}.png", self.label));
        self.pixels.to_image().save_png(&path).expect("the picture can be saved");
        path.display().to_string()
    }
}

impl std::fmt::Display for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.label)
    }
}

/// One scene as one or more drivers and strategies drew it. An assertion holds for each of them.
#[must_use = "pictures prove nothing until they are checked"]
pub(crate) struct Pictures(Vec<Picture>);

impl Pictures {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Picture> {
        self.0.iter()
    }

    #[track_caller]
    pub(crate) fn assert_pixel(&self, x: u32, y: u32, rgba: u32) -> &Self {
        assert!(self.iter().all(|picture| picture.positions().any(|at| at == (x, y))));
        self.assert_where(|u, v| ((u, v) == (x, y)).then_some(rgba))
    }

    /// The whole picture, row by row.
    #[track_caller]
    pub(crate) fn assert_pixels(&self, rgba: &[u32]) -> &Self {
        let size = self.0[0].pixels.size_px();
        assert_eq!(rgba.len(), size.element_product() as usize, "the number of pixels");
        self.assert_each(|x, y| rgba[(y * size.x + x) as usize])
    }

    /// The whole picture, with a letter for each pixel: `R`, `G`, `B`, `C`, `M`, `Y`, `W` and `K`
    /// for opaque colours, and `.` for transparent.
    #[track_caller]
    pub(crate) fn assert_art(&self, rows: &[&str]) -> &Self {
        assert_eq!(rows.len(), self.0[0].pixels.size_px().y as usize, "the number of rows");
        self.assert_pixels(&rows.concat().chars().map(color_of_letter).collect::<Vec<_>>())
    }

    #[track_caller]
    pub(crate) fn assert_each(&self, expected: impl Fn(u32, u32) -> u32) -> &Self {
        self.assert_where(|x, y| Some(expected(x, y)))
    }

    /// Checks the pixels for which `expected` has an answer. There must be some.
    #[track_caller]
    pub(crate) fn assert_where(&self, expected: impl Fn(u32, u32) -> Option<u32>) -> &Self {
        for picture in self.iter() {
            assert!(picture.positions().any(|(x, y)| expected(x, y).is_some()), "nothing to check");
            picture.check(ROUNDING, 0, &expected);
        }
        self
    }

    /// Each picture is within `tolerance` of its counterpart in `oracle`.
    #[track_caller]
    pub(crate) fn assert_match(&self, oracle: &Self, tolerance: u8) -> &Self {
        for (picture, oracle) in self.paired_with(oracle) {
            picture.check(tolerance, 0, |x, y| Some(oracle.pixel(x, y)));
        }
        self
    }

    /// As [`Self::assert_match`], but 0.1% of the pixels may differ by more, if they are on edges.
    #[track_caller]
    pub(crate) fn assert_match_off_edges(&self, oracle: &Self, tolerance: u8) -> &Self {
        for (picture, oracle) in self.paired_with(oracle) {
            let on_edge =
                |x, y| [picture, oracle].iter().any(|one| one.is_on_edge(x, y, tolerance));
            let is_off = |x, y| distance(picture.pixel(x, y), oracle.pixel(x, y)) > tolerance;
            picture.check(tolerance, picture.positions().count() / 1000, |x, y| {
                Some(oracle.pixel(x, y))
            });
            picture.check(tolerance, 0, |x, y| {
                (is_off(x, y) && !on_edge(x, y)).then(|| oracle.pixel(x, y))
            });
        }
        self
    }

    /// The first picture alone, which can be the oracle for any number of others.
    pub(crate) fn first(&self) -> Self {
        self.0[0].clone().into()
    }

    #[track_caller]
    fn paired_with<'a>(
        &'a self,
        oracle: &'a Self,
    ) -> impl Iterator<Item = (&'a Picture, &'a Picture)> {
        assert!([1, self.0.len()].contains(&oracle.0.len()), "the number of pictures");
        assert_eq!(self.0[0].pixels.size_px(), oracle.0[0].pixels.size_px());
        self.iter().zip(oracle.0.iter().cycle())
    }
}

impl From<Picture> for Pictures {
    fn from(picture: Picture) -> Self {
        Self(vec![picture])
    }
}

impl FromIterator<Picture> for Pictures {
    fn from_iter<I: IntoIterator<Item = Picture>>(pictures: I) -> Self {
        let pictures = Vec::from_iter(pictures);
        assert!(!pictures.is_empty(), "nothing was drawn");
        Self(pictures)
    }
}

impl IntoIterator for Pictures {
    type Item = Picture;
    type IntoIter = std::vec::IntoIter<Picture>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// The stored value of a letter of [`Pictures::assert_art`].
pub(crate) fn color_of_letter(letter: char) -> u32 {
    match letter {
        '.' => 0,
        'K' => 0x000000ff,
        'R' => 0xff0000ff,
        'G' => 0x00ff00ff,
        'B' => 0x0000ffff,
        'C' => 0x00ffffff,
        'M' => 0xff00ffff,
        'Y' => 0xffff00ff,
        'W' => 0xffffffff,
        _ => panic!("{letter:?} is not a colour"),
    }
}

/// The largest difference in any channel.
fn distance(a: u32, b: u32) -> u8 {
    a.to_be_bytes().into_iter().zip(b.to_be_bytes()).map(|(a, b)| a.abs_diff(b)).fold(0, u8::max)
}
