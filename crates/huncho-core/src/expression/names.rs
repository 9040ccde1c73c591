//! Where a DMN name ends. It may hold spaces and punctuation, so that takes knowing which names are declared.

use crate::sorting::sorted;

/// Words that end a DMN name which nothing declares.
const KEYWORDS: [&str; 17] = [
    "and",
    "or",
    "in",
    "not",
    "true",
    "false",
    "null",
    "if",
    "then",
    "else",
    "for",
    "return",
    "some",
    "every",
    "satisfies",
    "between",
    "instance",
];

/// The names that are declared where a DMN expression stands.
#[derive(Debug, Clone, Default)]
pub struct Names<'a> {
    /// Each name with single spaces and as it is declared, in order.
    own: Vec<(String, &'a str)>,
    outer: Option<&'a Names<'a>>,
}

impl<'a> Names<'a> {
    /// Gathers `names`.
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names = names.into_iter().filter(|name| name.contains(char::is_alphabetic));
        Self { own: sorted(&names.map(|name| (single_spaced(name), name)).collect::<Vec<_>>()), outer: None }
    }

    /// These names, and those of an enclosing scope.
    pub fn within(self, outer: &'a Self) -> Self {
        Self { outer: Some(outer), ..self }
    }

    /// The name with which `text` starts, and its bytes there.
    pub(super) fn read(&self, text: &str) -> Option<(String, usize)> {
        // Camunda declares nothing, and puts a name that is not one word in backticks.
        if let Some((name, _)) = text.strip_prefix('`').and_then(|rest| rest.split_once('`')) {
            return Some((name.to_owned(), name.len() + 2));
        }
        let words = undeclared_name_length(text);
        let declared = std::iter::successors(Some(self), |names| names.outer).filter_map(|names| names.longest(text));
        match declared.max_by_key(|&(_, length)| length) {
            Some((name, length)) if length >= words => Some((name.to_owned(), length)),
            _ => Some((single_spaced(text.get(..words).filter(|name| !name.is_empty())?), words)),
        }
    }

    /// The longest of its own names with which `text` starts, where any white space stands for any other.
    fn longest(&self, text: &str) -> Option<(&str, usize)> {
        let (mut rest, mut read, mut longest) = (text, String::new(), None);
        while let Some(next) = rest.chars().next() {
            read.push(if next.is_whitespace() { ' ' } else { next });
            rest = if next.is_whitespace() { rest.trim_start() } else { rest.get(next.len_utf8()..)? };
            match self.own.get(self.own.partition_point(|(name, _)| *name < read)) {
                Some((name, declared)) if *name == read && !rest.starts_with(is_name_part) => {
                    longest = Some((*declared, text.len() - rest.len()));
                }
                Some((name, _)) if name.starts_with(&read) => {}
                _ => break,
            }
        }
        longest
    }
}

fn single_spaced(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The range holds the combining marks of many scripts, which are no letters.
fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '\u{300}'..='\u{1fff}')
}

/// The bytes of a keyword, or of the words up to one. Camunda's files declare no inputs.
fn undeclared_name_length(text: &str) -> usize {
    let (mut rest, mut length) = (text, 0);
    while rest.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        let after = rest.trim_start_matches(is_name_part);
        if rest.strip_suffix(after).is_some_and(|word| KEYWORDS.contains(&word)) {
            return if length == 0 { text.len() - after.len() } else { length };
        }
        length = text.len() - after.len();
        rest = after.trim_start();
    }
    length
}
