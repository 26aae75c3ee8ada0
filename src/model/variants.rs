//! Measuring and checking many variants of a model, side by side and with one memo.

use super::{Error, Fault, Measures, Model, Variations, checks};
use crate::base::words::{Unknown, counted};
use crate::document::Graph;
use crate::engine::{Report, Severity};
use std::fmt::Display;
use std::ops::Range;
use std::time::{Duration, Instant};

/// A variant that takes longer keeps the cores busy by itself, and many at once would only take more memory.
const LARGE: Duration = Duration::from_secs(1);

/// One combination of values, with its figures and the verdicts of the graph's checks on it.
#[derive(Clone, Debug)]
pub struct Variant {
    values: Vec<String>,
    pub(crate) outputs: Vec<(String, Measures)>,
    /// Why it could not be built.
    pub(crate) errors: Vec<String>,
    /// For each check, why it fails. There are none if the variant could not be built.
    pub(crate) verdicts: Vec<Result<(), String>>,
    pub(crate) warnings: Vec<String>,
}

impl Variant {
    /// One for each name that was varied, in that order.
    pub fn values(&self) -> &[String] {
        &self.values
    }

    /// Measures one output. It is an error, which says why, if the variant could not be built.
    pub fn measure(&self, output: &str) -> Result<Measures, Error> {
        if !self.errors.is_empty() {
            return Err(Fault::Faulty(self.errors.clone()).into());
        }
        let unknown = || {
            Fault::Unknown(Unknown::new("output", output, self.outputs.iter().map(|(name, _)| name.as_str())))
        };
        Ok(self.outputs.iter().find(|(name, _)| name == output).ok_or_else(unknown)?.1.clone())
    }

    /// Whether it could be built, and every check holds on it. A check's own `over` is not tried.
    pub fn passes(&self) -> bool {
        self.failures().next().is_none()
    }

    /// Why it does not pass.
    pub fn failures(&self) -> impl Iterator<Item = &str> {
        self.errors
            .iter()
            .chain(self.verdicts.iter().filter_map(|verdict| verdict.as_ref().err()))
            .map(String::as_str)
    }

    fn new(values: Vec<String>, graph: &Graph, report: &Report, tolerated: Severity) -> Self {
        let [errors, warnings] = [true, false].map(|is_error| {
            let problems =
                report.problems.iter().filter(|problem| (problem.severity > tolerated) == is_error);
            problems.map(ToString::to_string).collect::<Vec<_>>()
        });
        let mut variant = Self { values, errors, warnings, outputs: Vec::new(), verdicts: Vec::new() };
        if variant.errors.is_empty() {
            let measured = report
                .outputs
                .iter()
                .filter_map(|(name, flow)| Some((name.to_string(), Measures::of(flow.as_ref()?))));
            variant.outputs = measured.collect();
            for check in graph.checks() {
                let measures = variant.measure(check.output()).map_err(|error| error.to_string());
                let holds = |measures| {
                    checks::holds(graph, check.that(), &measures).map_err(|cause| cause.to_string())
                };
                let verdict = measures.and_then(holds);
                let told = |cause| format!("check `{}` on `{}` fails: {cause}", check.that(), check.output());
                variant.verdicts.push(verdict.map_err(told));
            }
        }
        variant
    }
}

impl Model {
    /// Evaluates every combination of some values, as `corbel stats --vary` does; the last name changes fastest. Names and
    /// values are those that [`Self::set`] takes. The model itself stays as it is.
    ///
    /// ```
    /// let mut model = corbel::Model::open("graphs/gatehouse.ron")?;
    /// for variant in model.variants(&[("windows", &[2, 3, 4])])? {
    ///     assert_eq!(variant.measure("wall")?.genus.to_string(), variant.values()[0]);
    /// }
    /// # Ok::<(), corbel::Error>(())
    /// ```
    pub fn variants<V: Display>(&mut self, vary: &[(&str, &[V])]) -> Result<Vec<Variant>, Error> {
        let listed =
            |(name, values): &(&str, &[V])| (name.to_string(), values.iter().map(V::to_string).collect());
        let variations = Variations(vary.iter().map(listed).collect());
        let mut variants = Vec::new();
        let numbers = variations.shard([1, 1])?;
        self.for_variants(
            &variations,
            numbers,
            Severity::Warning,
            |_| (),
            |variant, ()| {
                variants.push(variant);
                Ok(())
            },
        )?;
        Ok(variants)
    }

    /// Each output's name, and whether it carries a number.
    pub(crate) fn output_kinds(&mut self) -> Vec<(smol_str::SmolStr, bool)> {
        let kinds = self.engine.output_types(&self.graph, self.path.parent().unwrap_or(&self.path));
        kinds.into_iter().map(|(name, carries)| (name, carries == crate::node::PortType::Number)).collect()
    }

    /// `keep` is shown each report, on any thread. `take` is given each variant in order, with what was kept of it.
    /// If the work is cancelled, that ends early with no error.
    pub(crate) fn for_variants<T: Send>(
        &mut self,
        variations: &Variations,
        numbers: Range<usize>,
        tolerated: Severity,
        keep: impl Fn(&Report) -> T + Sync,
        mut take: impl FnMut(Variant, T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        variations.check(&self.graph)?;
        let cancel = self.cancel.clone();
        let task = cancel.progress().begin(&counted(numbers.len(), "variant").into());
        let values =
            |number| variations.combination(number).into_iter().map(|(_, value)| value.to_owned()).collect();
        // The first goes alone, so that what all have in common is built once.
        let mut batch = numbers.start..numbers.end.min(numbers.start + 1);
        while !batch.is_empty() {
            let start = Instant::now();
            let trials: Vec<_> =
                batch.clone().map(|number| (number, variations.applied(number, &self.graph))).collect();
            let (sound, graphs): (Vec<usize>, Vec<&Graph>) =
                trials.iter().filter_map(|(number, graph)| Some((number, graph.as_ref().ok()?))).unzip();
            let finish = |index: usize, report: Report| {
                (Variant::new(values(sound[index]), graphs[index], &report, tolerated), keep(&report))
            };
            let folder = self.path.parent().unwrap_or(&self.path);
            let Ok(built) = self.engine.evaluate_each(&graphs, folder, &cancel, finish) else { break };
            let mut built = built.into_iter();
            for (number, graph) in &trials {
                let (variant, kept) = match graph {
                    Ok(_) => built.next().expect("each sound graph has a result"),
                    Err(fault) => {
                        let blank =
                            Variant::new(values(*number), &Graph::default(), &Report::default(), tolerated);
                        (Variant { errors: vec![fault.to_string()], ..blank }, keep(&Report::default()))
                    }
                };
                take(variant, kept)?;
            }
            task.advance(batch.len() as f64 / numbers.len() as f64);
            let is_large = start.elapsed() > LARGE * batch.len() as u32;
            // Later variants may be far larger, so batches grow by steps.
            let size = if is_large { 2 } else { (2 * batch.len()).min(4 * rayon::current_num_threads()) };
            batch = batch.end..numbers.end.min(batch.end + size);
        }
        Ok(())
    }
}
