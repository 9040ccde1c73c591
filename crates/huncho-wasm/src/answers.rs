//! Checks questions and answers.

use huncho_core::Result;
use huncho_core::answers::{Answers, Columns, Kind, Layout, QuestionOutline};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::from_js;
use crate::fault::Fallible;
use crate::slots::with_numbers;

pub fn layout_of(questions: &[Ts<QuestionOutline>]) -> Result<Layout> {
    Layout::new(questions.iter().map(|question| from_js(question, "question")).collect::<Result<Vec<_>>>()?)
}

/// Checks the questions. Gives three numbers for each: its kind, and where its cells start and end in a row.
#[wasm_bindgen(js_name = layOutQuestions)]
pub fn lay_out_questions(questions: Vec<Ts<QuestionOutline>>) -> Fallible<Vec<u32>> {
    Ok(layout_of(&questions)?
        .parts()
        .flat_map(|(kind, cells)| [kind as u32, cells.start as u32, cells.end as u32])
        .collect())
}

/// Whether the number slots from `start` to `end` are a valid answer. Fills in those that follow from the others.
#[wasm_bindgen(js_name = settleAnswer)]
pub fn settle_answer(kind: usize, start: usize, end: usize) -> bool {
    with_numbers(end, |cells| {
        Kind::ALL
            .get(kind)
            .zip(cells.get_mut(start..))
            .is_some_and(|(kind, cells)| huncho_hot::settle_answer(*kind, Columns::row(cells)).is_none())
    })
}

/// Checks raw answers the plain way, which says what is wrong with them.
#[wasm_bindgen(js_name = checkAnswers)]
pub fn check_answers(questions: Vec<Ts<QuestionOutline>>, json: &str) -> Fallible<()> {
    Ok(Answers::from_json(layout_of(&questions)?.into(), json).map(drop)?)
}
