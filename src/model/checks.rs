//! Running the checks that a graph carries.

use super::evaluation::flow_of;
use super::{Error, Fault, Measures, Model, setting};
use crate::base::{limits, words::Unknown};
use crate::document::{Check, Graph, Value};
use crate::engine::{Request, Severity};
use crate::expression::Expression;
use crate::shape::Scalar;
use smol_str::SmolStr;

/// What people call the sizes of a model, and how a check writes them.
pub const SIZES: [(&str, &str); 3] =
    [("height", "max_y - min_y"), ("width", "max_x - min_x"), ("depth", "max_z - min_z")];

#[derive(Default)]
pub struct Verdict {
    /// Each set of values that a check is tried with counts as one.
    pub passed: usize,
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
}

/// Names, each with its value as a file would write it.
pub type Values = Vec<(SmolStr, String)>;

fn listed(values: &Values) -> String {
    values.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}

/// Why an expression does not hold.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Cause {
    /// It is false, with these values for the names that it reads.
    #[error("found {}", if .0.is_empty() { "false".to_owned() } else { listed(.0) })]
    Found(Values),
    #[error("{0}")]
    Fault(String),
}

impl Cause {
    fn of(fault: impl ToString) -> Self {
        Self::Fault(fault.to_string().replace('\n', "; "))
    }
}

/// Why a check fails. As a message, it reads on from the check's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Untried(String),
    #[error("fails{}: {cause}", with(.values.as_ref()))]
    Tried {
        /// Those from the check's `over`. It is `None` if the check has none, and empty for the graph's own.
        values: Option<Values>,
        cause: Cause,
    },
}

fn with(values: Option<&Values>) -> String {
    match values {
        Some(values) if values.is_empty() => " with the graph's own values".to_owned(),
        Some(values) => format!(" with {}", listed(values)),
        None => String::new(),
    }
}

impl Model {
    /// Runs the graph's own checks, each with the present values and with those in its `over`. It is an error, which
    /// lists them, if any fails.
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
        for result in trials(model, check, tolerated) {
            match result {
                Ok(()) => verdict.passed += 1,
                Err(failure) => verdict.failures.push(format!("{heading} {failure}")),
            }
        }
    }
    verdict
}

/// Tries a check with the model's own values, unless they are among those of its `over`, and then with each
/// combination of those.
pub fn trials(
    model: &mut Model,
    check: Check,
    tolerated: Severity,
) -> impl Iterator<Item = Result<(), Failure>> {
    let over = check.over();
    let is_own = |name: &str, value: &Value| {
        let mut trial = model.graph.clone();
        setting::set_value(&mut trial, name, value).is_ok() && trial.evaluates_like(&model.graph)
    };
    let has_own_values = over.iter().all(|(name, values)| values.iter().any(|value| is_own(name, value)));
    let count = over.iter().fold(1usize, |count, (_, values)| count.saturating_mul(values.len()));
    let refusal =
        limits::CHECK_RUNS.check(count).err().map(|over| Err(Failure::Untried(format!("is {over}"))));

    let own_values = (!has_own_values).then(Vec::new);
    let numbers = if refusal.is_none() { 0..count } else { 0..0 };
    let combinations = numbers.map(move |number| combination(&over, number));
    let try_with = move |chosen: Vec<(&SmolStr, &Value)>| {
        trial(model, check, &chosen, tolerated).map_err(|cause| {
            let values = chosen.iter().map(|&(name, value)| (name.clone(), value.to_string()));
            Failure::Tried { values: (!check.over().is_empty()).then(|| values.collect()), cause }
        })
    };
    own_values.into_iter().chain(combinations).map(try_with).chain(refusal)
}

/// A value for each name. The last name changes fastest.
fn combination<'a>(
    over: &[(&'a SmolStr, Vec<&'a Value>)],
    mut number: usize,
) -> Vec<(&'a SmolStr, &'a Value)> {
    let mut chosen = Vec::new();
    for (name, values) in over.iter().rev() {
        chosen.insert(0, (*name, values[number % values.len()]));
        number /= values.len();
    }
    chosen
}

/// With the chosen values, every output must evaluate and the check must hold.
fn trial(
    model: &mut Model,
    check: Check,
    chosen: &[(&SmolStr, &Value)],
    tolerated: Severity,
) -> Result<(), Cause> {
    model.cancel.check().map_err(Cause::of)?;
    let mut graph = model.graph.clone();
    for (name, value) in chosen {
        setting::set_value(&mut graph, name, value).map_err(Cause::of)?;
    }
    let folder = model.folder().to_owned();
    let request = Request { is_trial: true, ..Request::new(&graph, &folder) };
    let report = model.report(request).map_err(Cause::of)?;
    let errors = report.problems.iter().filter(|problem| problem.severity > tolerated);
    let errors: Vec<String> = errors.map(ToString::to_string).collect();
    if !errors.is_empty() {
        return Err(Cause::of(errors.join("; ")));
    }
    let flow = flow_of(&report, check.output()).map_err(Cause::of)?;
    let measures = Measures::without_digest(flow, &model.cancel).map_err(Cause::of)?;
    holds(&graph, check.that(), &measures)
}

/// If the expression does not hold: the values that it found, or why it has none.
pub fn holds(graph: &Graph, that: &str, measures: &Measures) -> Result<(), Cause> {
    let expression = Expression::parse(that).map_err(Cause::of)?;
    let parameters = graph
        .parameters()
        .filter_map(|(name, parameter)| Some((name.clone(), parameter.value().as_scalar()?)));
    let names: Vec<(_, Scalar)> = parameters.chain(measures.named()).collect();
    for (size, meant) in SIZES {
        let is_read = expression.names().iter().any(|name| name.text == size && !name.tag_only);
        if is_read && graph.parameter(size).is_none() {
            return Err(Cause::of(Unknown::meaning("name", size, meant)));
        }
    }
    if expression.run(&names[..]).and_then(|value| value.number()).map_err(Cause::of)? != 0.0 {
        return Ok(());
    }
    let used = expression.names().iter().filter_map(|name| names.iter().find(|known| known.0 == name.text));
    let shown = |name: &SmolStr, value: &Scalar| match (name.as_str(), graph.parameter(name)) {
        (_, Some(parameter)) => parameter.value().to_string(),
        ("closed", None) => measures.closed.to_string(),
        _ => value.to_string(),
    };
    Err(Cause::Found(used.map(|(name, value)| (name.clone(), shown(name, value))).collect()))
}
