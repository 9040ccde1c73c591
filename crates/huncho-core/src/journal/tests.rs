use fastrand::Rng;

use super::{Frame, Reader};
use crate::ErrorKind;
use crate::answers::Shape;
use crate::words::NO_WORD;

const RECORD: &str = r#"{"t":"x","id":"é\u00e9","huncho":"h","key":"k{\"","answers":{"q":{"type":"noul","noul":-1.5e-3}},"outcome":"a","path":["a",true,null],"ms":1}"#;

fn object(rng: &mut Rng, mut members: Vec<(&str, String)>, space: &str) -> String {
    if rng.u8(..4) == 0 {
        rng.shuffle(&mut members);
    }
    if rng.u8(..30) == 0 && !members.is_empty() {
        members.push((members[rng.usize(..members.len())].0, scalar(rng)));
    }
    let members: Vec<_> = members.iter().map(|(key, value)| format!("\"{key}\":{space}{value}")).collect();
    format!("{{{}}}", members.join(&format!(",{space}")))
}

fn pick(rng: &mut Rng, options: &[&str]) -> String {
    options[rng.usize(..options.len())].into()
}

fn scalar(rng: &mut Rng) -> String {
    match rng.u8(..12) {
        0 => pick(rng, &["null", "true", "\"0.5\"", "1e999", "-0", "1E+2", "[]", "{}", "[1,{\"a\":2}]"]),
        1..6 => rng.f64().to_string(),
        _ => format!("{:.2}", rng.f64()),
    }
}

fn text(rng: &mut Rng) -> String {
    format!(
        "\"{}\"",
        pick(rng, &["a", "b", "page", "é", "\\u00e9", "\\ud800", "\\\"}", "", "a text of over sixteen bytes"])
    )
}

fn random_line(rng: &mut Rng) -> String {
    let space = if rng.u8(..4) == 0 { " " } else { "" };
    let some = |rng: &mut Rng, members: Vec<(&'static str, String)>| {
        let members = members.into_iter().filter(|_| rng.u8(..12) > 0).collect();
        if rng.u8(..40) == 0 { scalar(rng) } else { object(rng, members, space) }
    };
    let answer = |rng: &mut Rng| {
        let labels = vec![("a", scalar(rng)), ("b", scalar(rng))];
        let items: Vec<_> = (0..rng.u8(..4)).map(|_| scalar(rng)).collect();
        let members = vec![
            ("type", pick(rng, &["\"noul\"", "\"choice\"", "\"choice\"", "\"score\""])),
            ("noul", scalar(rng)),
            ("choice", text(rng)),
            ("probabilities", if rng.u8(..4) == 0 { format!("[{}]", items.join(",")) } else { some(rng, labels) }),
            ("confidence", scalar(rng)),
        ];
        some(rng, members)
    };
    let answers = vec![("q", answer(rng)), ("r", answer(rng))];
    let mut members = vec![
        ("huncho", text(rng)),
        ("key", if rng.u8(..8) == 0 { scalar(rng) } else { text(rng) }),
        ("outcome", text(rng)),
        ("answers", some(rng, answers)),
    ];
    for optional in ["id", "previous", "previousFrom", "questionsHash"] {
        members.extend(rng.bool().then(|| (optional, text(rng))));
    }
    members.push(("path", pick(rng, &["[]", "[\"a\"]", "[\"a\",\"b\"]", "[null,1]"])));
    object(rng, members, space)
}

/// All that the frame knows of a record, in a form that does not depend on the frame.
fn describe(frame: &Frame, index: usize) -> Option<String> {
    let (row, numbers, origin) = frame.entry(index)?;
    let head = frame.heads.get(row.head);
    let shape = &frame.shapes[head.shape as usize];
    let word = |word| (word != NO_WORD).then(|| frame.words.get(word));
    let label = |at, number| Shape::word_in(number).filter(|_| shape.is_label(at)).and_then(word);
    let numbers: Vec<_> = numbers.iter().enumerate().map(|(at, &number)| label(at, number).ok_or(number)).collect();
    let names =
        [frame.heads.hunchos.get(head.huncho), frame.keys.get(row.key), frame.heads.hashes.get(head.questions_hash)];
    Some(format!(
        "{:?}",
        (origin.id, names, [row.outcome, row.previous].map(word), head.has_previous_from, shape, numbers)
    ))
}

/// A journal's only line is read the plain way, as nothing has been learnt yet.
#[test]
fn the_scanner_agrees_with_the_plain_way_on_valid_and_damaged_lines() {
    let mut rng = Rng::with_seed(1);
    let mut reader = Reader::default();
    for _ in 0..5000 {
        let mut line = random_line(&mut rng).into_bytes();
        if rng.u8(..5) == 0 {
            let at = rng.usize(..line.len());
            line[at] = *rng.choice(b"\"\\{}[],:0.e-\x01\xff ").unwrap();
        }
        line.extend(if rng.bool() { &b"\n"[..] } else { b"\r\n" });
        let plain = Frame::parse(&line);
        let before = reader.frame().len();
        line.extend(b"                \n");
        match (reader.push(&line), plain) {
            (Ok(()), Ok(plain)) => {
                assert_eq!(reader.frame().len() - before, plain.len(), "{}", line.escape_ascii());
                assert_eq!(describe(reader.frame(), before), describe(&plain, 0), "{}", line.escape_ascii());
            }
            (scanned, plain) => assert_eq!(scanned.is_err(), plain.is_err(), "{}", line.escape_ascii()),
        }
    }
}

#[test]
fn pieces_of_any_size_give_the_same_records_and_spans() {
    let journal = format!("\u{feff}{RECORD}\r\n\n  \n{RECORD}\n {RECORD} \n {RECORD} \n{RECORD}");
    for size in 1..200 {
        let mut reader = Reader::default();
        journal.as_bytes().chunks(size).for_each(|piece| reader.push(piece).unwrap());
        let frame = reader.finish().unwrap();
        let spans: Vec<_> = (0..frame.len()).map(|index| frame.span(index).unwrap()).collect();
        assert_eq!(spans.iter().map(|span| span.line).collect::<Vec<_>>(), [1, 4, 5, 6, 7]);
        for (index, span) in spans.iter().enumerate() {
            frame.confirm(index, &journal.as_bytes()[span.offset as usize..][..span.length as usize]).unwrap();
        }
    }
}

#[test]
fn a_fragment_cut_anywhere_never_costs_the_next_record() {
    let record = RECORD.as_bytes();
    for cut in 1..record.len() {
        for between in [&b""[..], b"\n", b"\0\0\0"] {
            let journal = [record, b"\n", &record[..cut], between, record, b"\n", record, b"\n"].concat();
            let frame = Frame::parse(&journal).unwrap_or_else(|error| panic!("cut at {cut}: {error}"));
            assert_eq!((frame.len(), frame.skipped().len()), (3, 1), "cut at {cut}");
        }
        for second_cut in (1 + cut % 3..record.len()).step_by(3) {
            let journal = [&record[..cut], &record[..second_cut], record, b"\n"].concat();
            let frame =
                Frame::parse(&journal).unwrap_or_else(|error| panic!("cuts at {cut} and {second_cut}: {error}"));
            assert_eq!(frame.len(), 1, "cuts at {cut} and {second_cut}");
        }
    }
}

#[test]
fn a_record_that_lost_only_its_newline_is_kept() {
    let frame = Frame::parse(format!("{RECORD}{RECORD}\n")).unwrap();
    assert_eq!((frame.len(), frame.skipped().len()), (2, 0));
}

#[test]
fn any_other_bad_line_is_an_error_with_its_place() {
    for bad in ["not json", "[1]", "42", "{\"a\":1,}", "{\"a\":{\"b\":1 oops}}", "{\"key\":\"k\"}", "{} x"] {
        let error = Frame::parse(format!("{RECORD}\n{bad}\n{RECORD}\n")).unwrap_err();
        assert_eq!((error.kind(), error.diagnostic().location.as_ref().unwrap().line), (ErrorKind::Syntax, 2), "{bad}");
    }
}
