//! Running the checks that a graph carries.

use super::{Error, Fault, Model, setting};
use crate::base::limits;
use crate::document::{Check, Graph};
use crate::engine::Severity;
use crate::expression::Expression;
use crate::shape::Scalar;

#[derive(Default)]
pub struct Verdict {
    /// Each combination of a check's `over` counts as one.
    pub passed: usize,
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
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
        let over = check.over();
        let runs = over.iter().fold(1usize, |runs, (_, values)| runs.saturating_mul(values.len()));
        if let Err(over) = limits::CHECK_RUNS.check(runs) {
            verdict.failures.push(format!("{heading}: {over}"));
            continue;
        }
        for mut run in 0..runs {
            model.graph = graph.clone();
            let mut chosen = Vec::new();
            for (name, values) in over.iter().rev() {
                chosen.insert(0, (name, values[run % values.len()]));
                run /= values.len();
            }
            let set =
                chosen.iter().try_for_each(|(name, value)| setting::set_value(&mut model.graph, name, value));
            match set.map_err(Error::from).and_then(|()| judge(model, check, tolerated)) {
                Ok(()) => verdict.passed += 1,
                Err(error) => {
                    let with: Vec<_> =
                        chosen.iter().map(|(name, value)| format!("{name} = {value}")).collect();
                    let with =
                        if with.is_empty() { String::new() } else { format!(" with {}", with.join(", ")) };
                    verdict
                        .failures
                        .push(format!("{heading} fails{with}: {}", error.to_string().replace('\n', "; ")));
                }
            }
        }
    }
    model.graph = graph;
    verdict
}

fn judge(model: &mut Model, check: Check, tolerated: Severity) -> Result<(), Error> {
    let measures = model.evaluate_up_to(tolerated)?.measure(check.output())?;
    holds(&model.graph, check.that(), &measures).map_err(|found| Fault::Faulty(vec![found]).into())
}

/// If the expression does not hold: the values that it found, or why it has none.
pub fn holds(graph: &Graph, that: &str, measures: &super::Measures) -> Result<(), String> {
    let expression = Expression::parse(that).map_err(|error| error.to_string())?;
    let parameters = graph
        .parameters()
        .filter_map(|(name, parameter)| Some((name.clone(), parameter.value().as_scalar()?)));
    let names: Vec<(_, Scalar)> = parameters.chain(measures.named()).collect();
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
