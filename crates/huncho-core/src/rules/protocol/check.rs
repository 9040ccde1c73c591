//! Finds the parts of a net that can never take part in a run.

use super::Protocol;
use crate::Diagnostic;
use crate::diagnostic::excerpt;
use crate::rules::comparison::unsupplied;
use crate::rules::metrics::Names;

impl Protocol {
    /// Finds places and transitions that no path of arcs reaches from the initial tokens. Given the names of the
    /// metrics that will be `supplied`, it also finds guards that read any other.
    pub fn check(&self, supplied: Option<&[&str]>) -> Vec<Diagnostic> {
        let reached = self.reached_places();
        let is_reached = |place: usize| reached.get(place) == Some(&true);
        let supplied = supplied.map(Names::of);
        let mut findings = Vec::new();
        for (position, place) in self.places.iter().enumerate().filter(|&(position, _)| !is_reached(position)) {
            let message = format!("no token can reach the place {:?}", excerpt(self.place_name(position)));
            let help = "give it initial tokens, lead a transition that can fire to it, or remove it";
            findings.push(self.source.place(Diagnostic::warning("unreachable-place", message).help(help), &place.span));
        }
        for transition in &self.transitions {
            let label = format!("transition {:?}", excerpt(&transition.name));
            if let Some(&(place, _)) = transition.inputs.0.iter().find(|&&(place, _)| !is_reached(place)) {
                let message = format!("{label} can never fire: no token reaches {:?}", excerpt(self.place_name(place)));
                let finding = Diagnostic::warning("unreachable-transition", message);
                findings.push(self.source.place(finding.help("lead tokens to that place"), &transition.span));
            }
            if let (Some(guard), Some(supplied)) = (&transition.guard, &supplied) {
                let finding = unsupplied(&label, self.metrics.name(guard.interval.metric), supplied);
                findings.extend(finding.map(|finding| self.source.place(finding, &guard.span)));
            }
        }
        findings
    }

    /// Follows each transition once all its input places are reached, whatever its weights and its guard.
    fn reached_places(&self) -> Vec<bool> {
        let mut consumers = vec![Vec::new(); self.places.len()];
        let mut frontier = self.initial.0.clone();
        let mut waiting = Vec::new();
        for (position, transition) in self.transitions.iter().enumerate() {
            for &(place, _) in &transition.inputs.0 {
                consumers.get_mut(place).into_iter().for_each(|list| list.push(position));
            }
            if transition.inputs.0.is_empty() {
                frontier.extend(&transition.outputs.0);
            }
            waiting.push((transition.inputs.0.len(), &transition.outputs.0));
        }
        let mut reached = vec![false; self.places.len()];
        while let Some((place, _)) = frontier.pop() {
            let (Some(reached), Some(consumers)) = (reached.get_mut(place), consumers.get_mut(place)) else { continue };
            *reached = true;
            for position in consumers.drain(..) {
                let Some((unreached_inputs, outputs)) = waiting.get_mut(position) else { continue };
                *unreached_inputs -= 1;
                if *unreached_inputs == 0 {
                    frontier.extend(*outputs);
                }
            }
        }
        reached
    }
}
