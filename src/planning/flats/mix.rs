//! Choosing a filling for each stretch, so that the floor has its mix. It is a beam search over the counts so far.

use super::stretch::{Counts, Filling, bias, surpluses};
use crate::planning::brief::Mix;
use crate::planning::pose::ranked;
use rustc_hash::FxHashMap;

/// In flats. A count that is further from its share misses the mix.
pub const TOLERANCE: f64 = 1.0;
const BEAM: usize = 40;
/// In square metres of store: for the square of each surplus.
const BIAS: f64 = 2.0;
/// For missing the mix, and for each flat by which it is missed. It is bounded, so that no floor is left empty to keep a mix.
const MISSED: [f64; 2] = [250.0, 30.0];
/// Before the last stretch, counts are kept in the beam as if each squared surplus cost this.
const OUTLOOK: f64 = 6.0;

#[derive(Clone, Copy)]
struct Choice {
    counts: Counts,
    cost: f64,
    /// Its place among the choices for the stretches before, and its filling of this one.
    earlier: usize,
    filling: usize,
}

pub fn cost_of_mix(counts: &Counts, mix: &Mix) -> f64 {
    let worst = surpluses(counts, mix).map(f64::abs).fold(0.0, f64::max);
    if worst > TOLERANCE - 1e-6 { MISSED[0] + MISSED[1] * worst } else { BIAS * bias(counts, mix) }
}

/// The number of a filling for each stretch. `fixed` are the flats that stand already.
pub fn choose(stretches: &[Vec<Filling>], fixed: Counts, mix: &Mix) -> Vec<usize> {
    // Those with the most fillings come last, since they can best make up for the others.
    let mut order: Vec<usize> = (0..stretches.len()).collect();
    order.sort_by_key(|&stretch| stretches[stretch].len());
    let mut steps = vec![vec![Choice { counts: fixed, cost: 0.0, earlier: 0, filling: 0 }]];
    for (done, &stretch) in order.iter().enumerate() {
        let mut cheapest = FxHashMap::<Counts, Choice>::default();
        for (earlier, before) in steps[done].iter().enumerate() {
            for (filling, own) in stretches[stretch].iter().enumerate() {
                let counts =
                    std::array::from_fn(|index| before.counts[index].saturating_add(own.counts[index]));
                let choice = Choice { counts, cost: before.cost + own.cost, earlier, filling };
                let known = cheapest.entry(counts).or_insert(choice);
                if ranked(choice.cost) < ranked(known.cost) {
                    *known = choice;
                }
            }
        }
        let is_last = done + 1 == order.len();
        let outlook = |own: &Choice| {
            if is_last { cost_of_mix(&own.counts, mix) } else { OUTLOOK * bias(&own.counts, mix) }
        };
        let mut choices: Vec<Choice> = cheapest.into_values().collect();
        choices.sort_by_cached_key(|own| (ranked(own.cost + outlook(own)), own.counts));
        choices.truncate(BEAM);
        steps.push(choices);
    }
    let mut fillings = vec![0; stretches.len()];
    let mut place = 0;
    for (step, &stretch) in steps[1..].iter().zip(&order).rev() {
        (fillings[stretch], place) = (step[place].filling, step[place].earlier);
    }
    fillings
}
