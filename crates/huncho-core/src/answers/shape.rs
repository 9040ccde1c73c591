//! Raw answers as they are stored before the questions are known: a shape, which many records share, and numbers.

use crate::answers::Kind;
use crate::json::{Members, Token};
use crate::words::Words;

/// What one raw answer holds. Its numbers are, in order: the value, the confidence if any, and one for each label.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Answered {
    pub id: Vec<u8>,
    /// None if the answer is not an object with a known `type`. It then has no numbers.
    pub kind: Option<Kind>,
    /// Where its numbers start among the record's.
    pub start: usize,
    pub has_confidence: bool,
    /// The keys of `probabilities`, if that is an object or, for a score, a list.
    pub labels: Option<Vec<Vec<u8>>>,
}

impl Answered {
    /// Each label, and where its number is.
    pub fn probabilities(&self) -> impl Iterator<Item = (&[u8], usize)> {
        self.labels.iter().flatten().map(Vec::as_slice).zip(self.start + 1 + usize::from(self.has_confidence)..)
    }
}

/// The structure of a record's `answers`, whatever the order of its keys.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shape(Vec<Answered>);

/// Where one of a record's numbers comes from. `T` names a value in the record's text.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Source<T> {
    pub value: T,
    /// A chosen label, whose number among the words is stored in the bits of the number.
    pub is_label: bool,
}

impl Source<Token<'_>> {
    #[inline]
    pub fn number(self, words: &mut Words) -> f64 {
        if self.is_label {
            words.intern_common(self.value).map_or(f64::NAN, |word| f64::from_bits(word.into()))
        } else {
            self.value.number()
        }
    }
}

impl<T> Source<T> {
    #[inline]
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Source<U> {
        Source { value: convert(self.value), is_label: self.is_label }
    }
}

impl Shape {
    /// The shape of the JSON `answers`, and the source text of each number. Anything but an object has no answers.
    pub fn of(answers: &str) -> (Self, Vec<Source<&str>>) {
        let mut sources = Vec::new();
        let number = |value| Source { value, is_label: false };
        let shape = Members::of(answers).unwrap_or_default().distinct().0.into_iter().map(|(id, answer)| {
            let answer = Members::of(answer).unwrap_or_default();
            let kind = answer.get("type").and_then(|name| Kind::named(&Token::from(name).text()?));
            let mut answered =
                Answered { id: id.into(), kind, start: sources.len(), has_confidence: false, labels: None };
            let Some(kind) = kind else { return answered };
            sources.push(Source { value: answer.get(kind.name()).unwrap_or_default(), is_label: kind == Kind::Choice });
            if kind == Kind::Noul {
                return answered;
            }
            answered.has_confidence = answer.get("confidence").map(|value| sources.push(number(value))).is_some();
            let members = |json| Members::of(json).or_else(|| Members::of_items(json).filter(|_| kind == Kind::Score));
            if let Some(Members(listed)) = answer.get("probabilities").and_then(members).map(Members::distinct) {
                sources.extend(listed.iter().map(|&(_, value)| number(value)));
                answered.labels = Some(listed.into_iter().map(|(label, _)| label.into()).collect());
            }
            answered
        });
        (Self(shape.collect()), sources)
    }

    pub fn answers(&self) -> &[Answered] {
        &self.0
    }

    pub fn answer(&self, id: &str) -> Option<&Answered> {
        self.0.get(self.0.binary_search_by(|answered| answered.id.as_slice().cmp(id.as_bytes())).ok()?)
    }

    /// The word that a chosen label's number stands for.
    #[inline]
    pub fn word_in(number: f64) -> Option<u32> {
        number.to_bits().try_into().ok()
    }

    /// Whether the number at `index` stands for a chosen label.
    #[cfg(test)]
    pub fn is_label(&self, index: usize) -> bool {
        self.0.iter().any(|answered| answered.kind == Some(Kind::Choice) && answered.start == index)
    }

    pub fn heap_size(&self) -> usize {
        let text = |text: &Vec<u8>| size_of::<Vec<u8>>() + text.len();
        self.0
            .iter()
            .map(|one| size_of::<Answered>() + one.id.len() + one.labels.iter().flatten().map(text).sum::<usize>())
            .sum()
    }
}
