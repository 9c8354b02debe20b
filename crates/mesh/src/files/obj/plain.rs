//! Nearly every line of a large file is spelled in the plainest way, and is read here in one pass.
//! Whatever is not, right or wrong, gives `None` and is left to the full parser.

/// Exactly `N` numbers with one space between them.
#[inline]
pub(super) fn numbers<const N: usize>(mut text: &str) -> Option<[f64; N]> {
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        let (value, length) = fast_float2::parse_partial(text).ok()?;
        *number = value;
        text = match &text[length..] {
            "" => "",
            rest => rest.strip_prefix(' ')?,
        };
    }
    text.is_empty().then_some(numbers)
}

/// A triangle or a quad. An index counts from 1, and is 0 where a corner has none.
pub(super) struct Face {
    corners: [[u32; 3]; 4],
    count: usize,
}

impl Face {
    /// Its corners must all have the same indices, none of which is past the `lengths` of the
    /// lists.
    #[inline]
    pub(super) fn read(text: &str, lengths: [u64; 3]) -> Option<Self> {
        let (mut face, mut list, mut index) = (Self { corners: [[0; 3]; 4], count: 0 }, 0, 0_u64);
        for &byte in text.as_bytes().iter().chain(b" ") {
            if byte.is_ascii_digit() {
                index = index.saturating_mul(10).saturating_add(u64::from(byte - b'0'));
                continue;
            }
            face.corners.get_mut(face.count)?[list] =
                (index <= lengths[list]).then_some(index as u32)?;
            (list, index) = match byte {
                b'/' if list < 2 => (list + 1, 0),
                b' ' => (0, 0),
                _ => return None,
            };
            face.count += usize::from(byte == b' ');
        }
        let lists = |corner: &[u32; 3]| corner.map(|index| index > 0);
        let first = lists(&face.corners[0]);
        (face.count >= 3 && first[0] && face.corners().iter().all(|corner| lists(corner) == first))
            .then_some(face)
    }

    pub(super) fn corners(&self) -> &[[u32; 3]] {
        &self.corners[..self.count]
    }
}
