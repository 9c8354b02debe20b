//! Reading SVG: what is refused, what is warned of, and which files are opened.

use std::fs;
use std::io::Write;

use daybook_base::{Color, Image};
use daybook_journal::{Journal, Rect};
use daybook_paint::{Canvas, Path, Svg, SvgErrorKind, SvgReader};
use glam::vec2;

use crate::frame;

fn source(content: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' width='40' height='20'>\n{content}</svg>")
}

fn entries(svg: &Svg) -> usize {
    frame(&mut Journal::new([40, 20]), |it| it.draw_svg(svg, Rect::new(0.0, 0.0, 40.0, 20.0)))
        .entries
}

#[test]
fn a_broken_file_is_an_error_with_its_line() {
    for (text, kind, line) in [
        (source("<g>\n<rect x=1/></g>"), SvgErrorKind::Syntax, 3),
        (source("<g>\n\n").replace("</svg>", "<g>"), SvgErrorKind::Syntax, 4),
        (String::new(), SvgErrorKind::Syntax, 1),
        ("\n<html/>".into(), SvgErrorKind::Invalid, 2),
        ("<svg width='0' height='9'/>".into(), SvgErrorKind::Invalid, 1),
    ] {
        let error = Svg::from_bytes(&text).unwrap_err();
        assert_eq!((error.kind(), error.line()), (kind, Some(line)), "{text}: {error}");
    }
    assert_eq!(Svg::load("no such file.svg").unwrap_err().kind(), SvgErrorKind::Io);
    assert!(Path::from_svg("M0 0L1").is_err());
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let text = source("<text y='15'>é</text>");
    let declared = |encoding| format!("<?xml version='1.0' encoding='{encoding}'?>\r\n{text}");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        format!("\u{feff}{}", declared("UTF-16"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        declared("ISO-8859-1").chars().map(|character| character as u8).collect(),
        declared("UTF-16").into_bytes(),
        format!("<!DOCTYPE svg [<!ENTITY e 'é'>]>{}", text.replace('é', "&e;")).into_bytes(),
        gzip.finish().unwrap(),
    ] {
        let svg = Svg::from_bytes(bytes).unwrap();
        assert_eq!((svg.size(), entries(&svg), svg.warnings()), (vec2(40.0, 20.0), 1, &[][..]));
    }
}

#[test]
fn files_that_multiply_are_refused_and_those_at_the_limit_are_drawn() {
    let square = "<rect width='40' height='20' fill='red' stroke='red'";
    let nested =
        |depth| format!("{}{square}/>{}", "<g opacity='.9'>".repeat(depth), "</g>".repeat(depth));
    let chain = |link: &dyn Fn(usize, usize) -> String, count| {
        String::from_iter((0..count).map(|at| link(at, at + 1)))
    };
    let zigzag = "d='M0 0l1 1 1-1 1 1 1-1 1 1 1-1 1 1 1-1'";
    for (content, cause) in [
        (nested(100_000), "nesting"),
        (chain(&|at, next| format!("<mask id='m{at}' mask='url(#m{next})'/>"), 9999), "nesting"),
        (
            chain(
                &|at, next| {
                    format!("<g id='g{at}'><use href='#g{next}'/><use href='#g{next}'/></g>")
                },
                40,
            ),
            "elements",
        ),
        (
            chain(
                &|at, next| {
                    format!(
                        "<marker id='m{at}' marker-mid='url(#m{next})'><path {zigzag}/></marker>"
                    )
                },
                20,
            ),
            "elements",
        ),
        (
            chain(
                &|at, next| {
                    format!(
                        "<style>#m{at} path {{ marker: url(#m{next}) }}</style><marker id='m{at}'><path {zigzag}/></marker>"
                    )
                },
                20,
            ),
            "elements",
        ),
        (
            chain(
                &|at, next| {
                    format!(
                        "<pattern id='p{at}' fill='url(#p{next})'><path {zigzag}/><path {zigzag}/></pattern>"
                    )
                },
                40,
            ),
            "elements",
        ),
        (format!("{square} filter='blur(9)'/>").repeat(600), "area"),
    ] {
        let error = Svg::from_bytes(source(&content)).unwrap_err();
        assert!(
            error.kind() == SvgErrorKind::TooLarge && error.message().contains(cause),
            "{error}"
        );
    }
    let entity = format!("<!DOCTYPE svg [<!ENTITY e '{}'>]>", "e".repeat(100_000));
    let error = Svg::from_bytes(entity + &source(&"&e;".repeat(100_000))).unwrap_err();
    assert_eq!(error.kind(), SvgErrorKind::TooLarge);

    let deepest = Svg::MAX_DEPTH as usize - 2;
    assert_eq!(entries(&Svg::from_bytes(source(&nested(deepest))).unwrap()), deepest + 2);
}

#[test]
fn what_is_left_out_is_named() {
    let filtered = |step| {
        format!("<filter id='f'><{step}/></filter><rect width='9' height='9' filter='url(#f)'/>")
    };
    for (content, name) in [
        (filtered("feTurbulence"), "feTurbulence"),
        (filtered("feOffset in='BackgroundImage'"), "BackgroundImage"),
        ("<foreignObject/>".into(), "foreignObject"),
        ("<rect><animate/></rect>".into(), "animate"),
        ("<use href='icons.svg#home'/>".into(), "icons.svg#home"),
        ("<path style='fill: url(#gone)'/>".into(), "#gone"),
        ("<path d='M0 0h9v9 oops'/>".into(), "mistake"),
        ("<text font-family='Fancy Hand'>a</text>".into(), "Fancy Hand"),
        ("<image href='https://example.invalid/a.png'/>".into(), "no URL is fetched"),
        ("<image href='data:image/png,nonsense'/>".into(), "embedded image"),
    ] {
        let warnings = Svg::from_bytes(source(&content)).unwrap().warnings().to_vec();
        assert!(
            matches!(&warnings[..], [warning] if warning.contains(name)),
            "{name}: {warnings:?}"
        );
    }
}

#[test]
fn an_image_is_opened_only_from_a_file_and_only_near_it() {
    let root = tempfile::tempdir().unwrap();
    let (folder, far) = (root.path().join("project/art"), root.path().join("far.png"));
    fs::create_dir_all(&folder).unwrap();
    let red = Image::from_fn([2, 2].into(), |_, _| Color::RED).unwrap();
    for path in [&far, &folder.join("../my photo.png")] {
        red.save_png(path).unwrap();
    }
    let file = folder.join("drawing.svg");
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut far_names = vec!["../../far.png".to_owned(), far.display().to_string()];
    #[cfg(unix)]
    far_names.extend(
        std::os::unix::fs::symlink(&far, folder.join("link.png")).map(|()| "link.png".into()),
    );
    let shown = |reader: SvgReader, name: &str| {
        fs::write(&file, source(&format!("<image href='{name}'/>"))).unwrap();
        let from_bytes = reader.read(fs::read(&file).unwrap()).unwrap();
        assert_eq!(
            (entries(&from_bytes), from_bytes.files(), from_bytes.warnings().len()),
            (0, &[][..], 1)
        );
        let svg = reader.load(&file).unwrap();
        (entries(&svg), svg.warnings().len())
    };
    assert_eq!(shown(SvgReader::new(), "../my%20photo.png"), (1, 0));
    for name in &far_names {
        assert_eq!(shown(SvgReader::new(), name), (0, 1), "{name}");
        assert_eq!(shown(SvgReader::new().with_root(root.path()), name), (1, 0), "{name}");
    }
}

#[test]
fn many_icons_are_one_draw_call() {
    let icon = Svg::from_bytes(source(
        "<circle r='9' opacity='.5'/><path d='M0 0 9 9' fill='none' stroke='red'/>",
    ))
    .unwrap();
    let stats = frame(&mut Journal::new([800, 20]), |journal| {
        (0..20_u8)
            .for_each(|x| journal.draw_svg(&icon, Rect::new(f32::from(x) * 40.0, 0.0, 40.0, 20.0)));
    });
    assert_eq!((stats.entries, stats.passes, stats.draw_calls), (40, 1, 1));
}
