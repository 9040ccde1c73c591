//! The readers of journals and labels. However a file is cut into pieces, and whether its lines are read the quick way
//! or the plain way, all that can be seen of it is the same.
#![no_main]

use std::sync::LazyLock;

use huncho_core::journal::{Frame, Reader, Skipped};
use huncho_core::labels::{LabelReader, Labels};
use huncho_core::policy_file::PolicyFile;
use huncho_core::{Error, Huncho, Result};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    // Readers take a zero before a line for padding, and never read such a line the quick way.
    let plain: Vec<u8> = file.split_inclusive(|&byte| byte == b'\n').flat_map(|line| [&[0], line].concat()).collect();
    let whole = observe(file, usize::MAX);
    assert_eq!(whole, observe(file, 1 + file.len() % 97), "in pieces");
    assert_eq!(whole, observe(&plain, usize::MAX), "the plain way");
});

thread_local! {
    /// One for each question, so that a record need not answer them all to be replayed.
    static HUNCHOS: LazyLock<[Huncho; 3]> = LazyLock::new(|| {
        [("urgent", "urgent.p"), ("topic", "topic.p(\"bug\")"), ("anger", "anger.ratio")].map(|(id, select)| {
            let file = json!({
                "name": "route",
                "questions": { id: huncho_fuzz::questions()[id] },
                "clauses": [
                    { "select": select, "enter": 0.6, "exit": 0.3, "outcome": "page" },
                    { "type": "else", "outcome": "wait" },
                ],
            });
            PolicyFile::parse(&file.to_string()).unwrap().into_huncho().unwrap()
        })
    });
}

fn observe(file: &[u8], piece: usize) -> Vec<String> {
    let mut seen = Vec::new();
    let frame = read_journal(file, piece).inspect_err(|error| seen.push(fault(error))).unwrap_or_default();
    seen.push(format!("{:?} {:?}", Vec::from_iter(frame.hunchos()), lines(frame.skipped())));
    for index in 0..frame.len() {
        let span = frame.span(index).unwrap();
        let text = &file[span.offset as usize..][..span.length as usize];
        frame.confirm(index, text).unwrap();
        seen.push(format!("{} {}", span.line, text.trim_ascii().escape_ascii()));
    }
    HUNCHOS.with(|hunchos| {
        let replayed = hunchos.iter().map(|huncho| match huncho.replay(&frame) {
            Ok(replay) => format!("{} {:?}", json!(replay.summary), Vec::from_iter(replay.results())),
            Err(error) => fault(&error),
        });
        seen.extend(replayed);
    });
    match read_labels(file, piece) {
        Ok((labels, skipped)) => {
            let truths = labels.join(&frame);
            seen.push(format!("{:?}", lines(&skipped)));
            seen.extend((0..frame.len()).map(|index| format!("{:?}", truths.is_due(index, "page"))));
        }
        Err(error) => seen.push(fault(&error)),
    }
    seen
}

fn read_journal(file: &[u8], piece: usize) -> Result<Frame> {
    let mut reader = Reader::default();
    file.chunks(piece).try_for_each(|bytes| reader.push(bytes))?;
    reader.finish()
}

fn read_labels(file: &[u8], piece: usize) -> Result<(Labels, Vec<Skipped>)> {
    let mut reader = LabelReader::new(None, |time| time.len() as f64);
    file.chunks(piece).try_for_each(|bytes| reader.push(bytes))?;
    reader.finish()
}

fn lines(skipped: &[Skipped]) -> Vec<u32> {
    skipped.iter().map(|fragment| fragment.line).collect()
}

fn fault(error: &Error) -> String {
    let diagnostic = error.diagnostic();
    format!("{} on line {:?}", diagnostic.message, diagnostic.location.as_ref().map(|at| at.line))
}
