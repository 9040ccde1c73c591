//! Finds clauses that can never win.

use super::compile::{Compiler, Gives};
use super::term::Term;
use crate::Diagnostic;
use crate::answers::Layout;
use crate::expression::Comparison;
use crate::policy::{Clause, Outline};

/// A clause's entry test as "`value` is at least `enter`, and `only_if` is true".
struct Entry {
    value: Term,
    enter: f64,
    only_if: Option<usize>,
}

/// Whether `high` is never below `low`.
fn never_below(high: &Term, low: &Term) -> bool {
    high == low
        || matches!(high, Term::Any(terms) if terms.iter().any(|term| term == low))
        || matches!(low, Term::All(terms) if terms.iter().any(|term| term == high))
}

fn entry(clause: &Clause, function: u32, compiler: &mut Compiler) -> Entry {
    let gives = if clause.thresholds.is_some() { Gives::Number } else { Gives::Boolean };
    // A function is known only by its identity, so it stands as an input that no text can read.
    let opaque = Term::Input(usize::MAX - function as usize);
    let value = clause.text.as_ref().and_then(|text| compiler.text(&text.read, gives).ok()).unwrap_or(opaque);
    let constant = |term: &Term| if let Term::Constant(value) = *term { Some(value) } else { None };
    let rewritten = match &value {
        Term::Compare(value, Comparison::GreaterOrEqual, least) => {
            constant(least).map(|least| ((**value).clone(), least, None))
        }
        Term::Compare(value, Comparison::Greater, least) => {
            constant(least).map(|least| ((**value).clone(), least.next_up(), None))
        }
        Term::Violation(checks, least) if !checks.is_empty() => {
            constant(least).map(|least| (Term::Any(checks.clone()), least, None))
        }
        Term::Is(chosen, p, least) => constant(least).map(|least| (Term::Input(*p), least, Some(*chosen))),
        _ => None,
    };
    let (value, enter, only_if) = rewritten.unwrap_or((value, clause.gate().enter, None));
    Entry { value, enter, only_if }
}

fn range(term: &Term, compiler: &Compiler, layout: Option<&Layout>) -> Option<(f64, f64)> {
    let widest = |terms: &mut dyn Iterator<Item = &Term>| {
        terms.map(|term| range(term, compiler, layout)).reduce(|a, b| Some((a?.0.min(b?.0), a?.1.max(b?.1))))?
    };
    match term {
        Term::Constant(value) => Some((*value, *value)),
        Term::Input(index) => compiler.inputs.get(*index)?.0.range(layout?),
        Term::All(terms) | Term::Any(terms) => widest(&mut terms.iter()),
        // All the weights may be 0.
        Term::Weighted(parts) => {
            widest(&mut parts.iter().map(|part| &part.0)).map(|(low, high)| (low.min(0.0), high.max(0.0)))
        }
        _ => None,
    }
}

/// Each finding, with the place of the clause that it is about.
///
/// `functions` has a number for each clause, the same for clauses that call the same function.
pub fn check(outline: &Outline, layout: Option<&Layout>, functions: &[u32]) -> Vec<(Option<usize>, Diagnostic)> {
    let mut compiler = Compiler::default();
    let functions = functions.iter().copied().chain(functions.len() as u32..);
    let entries: Vec<Entry> = outline
        .clauses
        .iter()
        .zip(functions)
        .map(|(clause, function)| entry(clause, function, &mut compiler))
        .collect();
    let ranges: Vec<_> = entries.iter().map(|entry| range(&entry.value, &compiler, layout)).collect();
    let always = entries
        .iter()
        .zip(&ranges)
        .position(|(entry, range)| entry.only_if.is_none() && range.is_some_and(|range| entry.enter <= range.0));
    let name = |index: usize| {
        format!("clause {} ({:?})", index + 1, outline.clauses.get(index).map_or("", |clause| &clause.outcome))
    };

    let mut findings = Vec::new();
    for (index, ((clause, entry), range)) in outline.clauses.iter().zip(&entries).zip(&ranges).enumerate() {
        // A clause that cannot enter may still hold an outcome that something else gave.
        let is_shared = outline.outcomes().filter(|&outcome| outcome == clause.outcome).count() > 1;
        let least = match clause.thresholds {
            _ if !is_shared => entry.enter,
            Some(thresholds) => thresholds.lowest_held(),
            None if clause.text.as_ref().is_some_and(|text| text.hold.is_none()) => entry.enter,
            None => f64::NEG_INFINITY,
        };
        let shadows = |earlier: &Entry| {
            earlier.enter <= least
                && never_below(&earlier.value, &entry.value)
                && earlier.only_if.is_none_or(|test| entry.only_if == Some(test))
        };
        let (cause, help) = if let Some(earlier) = always.filter(|&always| always < index) {
            (format!("{} always enters", name(earlier)), "raise its threshold, or remove what follows it")
        } else if let Some(earlier) = entries.iter().take(index).position(shadows) {
            (format!("{} enters whenever it would", name(earlier)), "put the stricter clause first")
        } else if let Some((_, high)) = range.filter(|&(_, high)| high < least) {
            (format!("its value is at most {high}"), "lower its threshold; probabilities run from 0 to 1")
        } else {
            continue;
        };
        findings.push((
            Some(index),
            Diagnostic::error("never-wins", format!("{} can never win: {cause}", name(index))).help(help),
        ));
    }
    if outline.fallback.is_none() && always.is_none() {
        let message = "there is no else, so a decision fails when no clause is active";
        findings.push((None, Diagnostic::warning("no-else", message).help("add an else")));
    }
    findings
}
