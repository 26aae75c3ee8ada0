//! Running the checks that a graph carries.

use super::{Error, Fault, Measures, Model, setting};
use crate::base::{limits, words::Unknown};
use crate::document::{Check, Graph};
use crate::engine::Severity;
use crate::expression::Expression;
use crate::shape::Scalar;

/// What people call the sizes of a model, and how a check writes them.
const SIZES: [(&str, &str); 3] =
    [("height", "max_y - min_y"), ("width", "max_x - min_x"), ("depth", "max_z - min_z")];

#[derive(Default)]
pub struct Verdict {
    /// Each combination of a check's `over` counts as one.
    pub passed: usize,
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
}

impl Model {
    /// Runs the graph's own checks. It is an error, which lists them, if any fails.
    pub fn check(&mut self) -> Result<(), Error> {
        let failures = run(self, Severity::Warning).failures;
        if failures.is_empty() { Ok(()) } else { Err(Fault::Faulty(failures).into()) }
    }
}

/// The graph must also evaluate as it stands, whether or not it has checks.
pub fn run(model: &mut Model, tolerated: Severity) -> Verdict {
    let mut verdict = Verdict::default();
    match model.evaluate_up_to(tolerated) {
        Ok(evaluation) => verdict.warnings = evaluation.warnings,
        Err(error) => {
            return Verdict { failures: error.to_string().lines().map(str::to_owned).collect(), ..verdict };
        }
    }
    let graph = model.graph.clone();
    for check in graph.checks() {
        let file = if model.path.as_os_str().is_empty() {
            String::new()
        } else {
            format!("{}: ", model.path.display())
        };
        let heading = format!("{file}check `{}` on `{}`", check.that(), check.output());
        let mut measure = |trial: &Graph| {
            model.graph = trial.clone();
            model
                .evaluate_up_to(tolerated)
                .and_then(|evaluation| evaluation.measure(check.output()))
                .map_err(|error| error.to_string())
        };
        for result in trials(&graph, check, &mut measure) {
            match result {
                Ok(()) => verdict.passed += 1,
                Err(failure) => verdict.failures.push(format!("{heading} {failure}")),
            }
        }
    }
    model.graph = graph;
    verdict
}

/// Tries a check with each combination of its `over`. `measure` gives the check's output in a changed graph.
pub fn trials<'a>(
    graph: &'a Graph,
    check: Check<'a>,
    measure: &'a mut dyn FnMut(&Graph) -> Result<Measures, String>,
) -> impl Iterator<Item = Result<(), String>> {
    let over = check.over();
    let runs = over.iter().fold(1usize, |runs, (_, values)| runs.saturating_mul(values.len()));
    let allowed = limits::CHECK_RUNS.check(runs);
    (0..if allowed.is_ok() { runs } else { 1 }).map(move |mut run| {
        allowed.clone().map_err(|over| format!("is {over}"))?;
        let mut trial = graph.clone();
        let mut chosen = Vec::new();
        for (name, values) in over.iter().rev() {
            chosen.insert(0, (name, values[run % values.len()]));
            run /= values.len();
        }
        let set = chosen.iter().try_for_each(|(name, value)| setting::set_value(&mut trial, name, value));
        set.map_err(|fault| fault.to_string())
            .and_then(|()| holds(&trial, check.that(), &measure(&trial)?))
            .map_err(|cause| {
                let with: Vec<_> = chosen.iter().map(|(name, value)| format!("{name} = {value}")).collect();
                format!(
                    "fails{}{}: {}",
                    if with.is_empty() { "" } else { " with " },
                    with.join(", "),
                    cause.replace('\n', "; ")
                )
            })
    })
}

/// If the expression does not hold: the values that it found, or why it has none.
pub fn holds(graph: &Graph, that: &str, measures: &Measures) -> Result<(), String> {
    let expression = Expression::parse(that).map_err(|error| error.to_string())?;
    let parameters = graph
        .parameters()
        .filter_map(|(name, parameter)| Some((name.clone(), parameter.value().as_scalar()?)));
    let names: Vec<(_, Scalar)> = parameters.chain(measures.named()).collect();
    for (size, meant) in SIZES {
        let is_read = expression.names().iter().any(|name| name.text == size && !name.tag_only);
        if is_read && graph.parameter(size).is_none() {
            return Err(Unknown::meaning("name", size, meant).to_string());
        }
    }
    if expression.run(&names[..]).and_then(|value| value.number()).map_err(|error| error.to_string())? != 0.0
    {
        return Ok(());
    }
    let used = expression.names().iter().filter_map(|name| names.iter().find(|known| known.0 == name.text));
    let shown = |(name, value): &(smol_str::SmolStr, Scalar)| match (name.as_str(), graph.parameter(name)) {
        (_, Some(parameter)) => format!("{name} = {}", parameter.value()),
        ("closed", None) => format!("closed = {}", measures.closed),
        _ => format!("{name} = {value}"),
    };
    Err(format!(
        "found {}",
        used.map(shown).reduce(|all, next| format!("{all}, {next}")).unwrap_or_else(|| "false".to_owned())
    ))
}
