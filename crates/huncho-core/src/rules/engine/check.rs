//! Finds rules that load but cannot do what their author meant.

use foldhash::HashMap;

use super::{Action, Rule, RuleLogic, Rules};
use crate::Diagnostic;
use crate::diagnostic::excerpt;
use crate::rules::Regime;
use crate::rules::comparison::{Comparison, unsupplied};
use crate::rules::metrics::Names;

/// The scope that overlaps every other.
const EVERYWHERE: &str = "global";
/// The most opposing rules that one finding names.
const NAMED: usize = 5;

impl Rules {
    /// Finds conditions that contradict each other, and rules that can fire together and push one knob both ways.
    /// Given the names of the metrics that will be `supplied`, it also finds conditions that read any other.
    pub fn check(&self, supplied: Option<&[&str]>) -> Vec<Diagnostic> {
        self.check_beside(supplied.map(Names::of).as_ref(), &[])
    }

    /// [`check`](Self::check), where a supervisor adds `defaults` to what the rules propose.
    pub(in crate::rules) fn check_beside(
        &self,
        supplied: Option<&Names>,
        defaults: &[(Regime, Action)],
    ) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        let mut pushes = Pushes::default();
        for (position, rule) in self.rules.iter().enumerate() {
            let label = format!("rule {:?}", excerpt(&rule.name));
            for condition in &rule.conditions {
                let metric = self.metrics.name(condition.interval.metric);
                let finding = supplied.and_then(|supplied| unsupplied(&label, metric, supplied));
                findings.extend(finding.map(|finding| self.source.place(finding, &condition.span)));
            }
            if let Some((first, second)) = rule.contradiction() {
                let [one, other] = [first, second].map(|condition| condition.text(&self.metrics));
                let message = format!("{label} can never fire: {one} contradicts {other}");
                let finding = Diagnostic::error("contradiction", message).help("change a threshold, or use logic: OR");
                findings.push(self.source.place(finding, &second.span));
                continue;
            }
            let mut together = vec![None; position];
            for (index, (action, span)) in rule.actions.iter().zip(&rule.action_spans).enumerate() {
                let mut opponents = Vec::new();
                let mut own = rule.actions.iter().take(index).filter(|earlier| earlier.scope == action.scope);
                if own.any(|earlier| earlier.opposes(action)) {
                    opponents.push("an earlier action of its own".into());
                }
                let opposing =
                    defaults.iter().filter(|(regime, by)| rule.regimes.contains(*regime) && by.opposes(action));
                opponents.extend(opposing.map(|(regime, _)| format!("the default action of {regime}")));
                opponents.dedup();
                let mut rules = pushes.against(action).filter_map(|other| {
                    let earlier = self.rules.get(other)?;
                    together.get_mut(other)?.get_or_insert_with(|| rule.can_fire_with(earlier)).then_some(earlier)
                });
                opponents.extend(rules.by_ref().take(NAMED).map(|other| format!("rule {:?}", excerpt(&other.name))));
                opponents.extend(rules.next().map(|_| "others".into()));
                if !opponents.is_empty() {
                    findings.push(self.source.place(opposed(&label, action, &opponents), span));
                }
            }
            rule.actions.iter().for_each(|action| pushes.add(action, position));
        }
        findings
    }
}

fn opposed(label: &str, action: &Action, opponents: &[String]) -> Diagnostic {
    let (does, undoes) = if action.value > 0.0 { ("raises", "lower") } else { ("lowers", "raise") };
    let (knob, scope, opponents) = (excerpt(&action.knob), excerpt(&action.scope), opponents.join(" and "));
    let message = format!("{label} {does} {knob:?} in {scope:?}, and {opponents} can {undoes} it in the same step");
    Diagnostic::warning("opposing-actions", message).help("make their regimes or conditions exclude each other")
}

impl Action {
    fn opposes(&self, other: &Self) -> bool {
        let both_ways = (self.value > 0.0 && other.value < 0.0) || (self.value < 0.0 && other.value > 0.0);
        let overlap = self.scope == other.scope || self.scope == EVERYWHERE || other.scope == EVERYWHERE;
        both_ways && overlap && self.knob == other.knob
    }
}

impl Rule {
    /// Intervals on a line that meet in pairs all meet, so looking at pairs is enough.
    fn contradiction(&self) -> Option<(&Comparison, &Comparison)> {
        self.ways().find_map(|way| {
            let mut pairs = way.iter().enumerate().flat_map(|(at, b)| way.iter().take(at).map(move |a| (a, b)));
            pairs.find(|(a, b)| !a.interval.allows(&b.interval))
        })
    }

    /// Each set of conditions that is enough to fire it.
    fn ways(&self) -> impl Iterator<Item = &[Comparison]> {
        self.conditions.chunks(if self.logic == RuleLogic::And { usize::MAX } else { 1 })
    }

    fn can_fire_with(&self, other: &Self) -> bool {
        let agree = |ours: &[Comparison], theirs: &[Comparison]| {
            ours.iter().all(|a| theirs.iter().all(|b| a.interval.allows(&b.interval)))
        };
        self.regimes.meets(other.regimes) && self.ways().any(|ours| other.ways().any(|theirs| agree(ours, theirs)))
    }
}

/// The rules seen so far, by the knob that they push, whether they raise it, and where (`None` for anywhere).
#[derive(Default)]
struct Pushes<'r>(HashMap<(&'r str, bool, Option<&'r str>), Vec<usize>>);

impl<'r> Pushes<'r> {
    fn add(&mut self, action: &'r Action, rule: usize) {
        for scope in [None, Some(action.scope.as_str())].into_iter().filter(|_| action.value != 0.0) {
            let rules = self.0.entry((&action.knob, action.value > 0.0, scope)).or_default();
            if rules.last() != Some(&rule) {
                rules.push(rule);
            }
        }
    }

    /// Each rule with an action that opposes this one.
    fn against(&self, action: &'r Action) -> impl Iterator<Item = usize> {
        let within = |scope| {
            let rules = self.0.get(&(action.knob.as_str(), action.value < 0.0, scope));
            rules.filter(|_| action.value != 0.0).map_or(&[][..], Vec::as_slice)
        };
        let (near, far) = match action.scope.as_str() {
            EVERYWHERE => (within(None), &[][..]),
            scope => (within(Some(scope)), within(Some(EVERYWHERE))),
        };
        near.iter().chain(far.iter().filter(|rule| near.binary_search(rule).is_err())).copied()
    }
}
