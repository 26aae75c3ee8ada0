//! A check as a sentence, and why it fails as another.

use super::clauses::{comparison, enumerated, split};
use super::names::{figure, plain, spaced, worded};
use crate::base::words::capitalised;
use crate::document::{Check, Graph};
use crate::expression::{Expression, Name};
use crate::model::checks::{Cause, Failure, SIZES, Values};
use crate::shape::Scalar;
use smol_str::SmolStr;

/// What a check can measure, and how that is said. The figure goes in place of `#`.
const MEASURES: [(&str, &str); 17] = [
    ("__height", "is # m high"),
    ("__width", "is # m wide"),
    ("__depth", "is # m deep"),
    ("value", "is #"),
    ("items", "has # items"),
    ("triangles", "has # triangles"),
    ("shells", "is in # pieces"),
    ("genus", "has # holes"),
    ("volume", "has a volume of # m³"),
    ("area", "has an area of # m²"),
    ("length", "has a length of # m"),
    ("min_y", "starts at a height of # m"),
    ("max_y", "reaches a height of # m"),
    ("min_x", "starts at an X of # m"),
    ("max_x", "reaches an X of # m"),
    ("min_z", "starts at a Z of # m"),
    ("max_z", "reaches a Z of # m"),
];

/// `“Wall” is watertight and has a volume of 135.5 m³.` Its figures are those for the parameters as they are.
pub fn sentence(graph: &Graph, check: Check) -> String {
    // An alternative that reads only parameters excuses the check for some values of those.
    let is_excuse = |text: &&str| {
        let is_parameter = |name: &Name| graph.parameter(&name.text).is_some();
        Expression::parse(text).is_ok_and(|excuse| excuse.names().iter().all(is_parameter))
    };
    let (excuses, alternatives): (Vec<&str>, Vec<&str>) =
        split(check.that(), "||").into_iter().partition(is_excuse);
    if alternatives.is_empty() {
        return "The parameters meet a formula.".to_owned();
    }
    let said: Vec<String> = alternatives.iter().map(|alternative| predicates(graph, alternative)).collect();
    let proviso = if excuses.is_empty() { "" } else { ", in the cases that it names" };
    format!("“{}” {}{proviso}.", worded(check.output()), said.join(", or "))
}

fn predicates(graph: &Graph, conjunction: &str) -> String {
    let clauses = split(conjunction, "&&");
    let mut said: Vec<String> = clauses.iter().filter_map(|clause| predicate(graph, clause)).collect();
    match clauses.len() - said.len() {
        0 => {}
        1 => said.push("meets a formula".to_owned()),
        count => said.push(format!("meets {count} formulas")),
    }
    enumerated(&said)
}

/// `With length 30, it has a volume of 12.35 m³.`
pub fn why_not(graph: &Graph, failure: &Failure) -> String {
    let (values, cause) = match failure {
        Failure::Untried(reason) => return plain(&format!("It {reason}.")),
        Failure::Tried { values, cause } => (values, cause),
    };
    let found = match cause {
        Cause::Found(found) => findings(graph, found),
        Cause::Fault(fault) => format!("it fails: {}", plain(fault)),
    };
    let setting = |(name, value): &(SmolStr, String)| format!("{} {value}", spaced(name));
    let settings: Vec<String> = values.iter().flatten().map(setting).collect();
    if settings.is_empty() {
        capitalised(&found) + "."
    } else {
        format!("With {}, {found}.", enumerated(&settings))
    }
}

fn findings(graph: &Graph, found: &Values) -> String {
    let finding = |(name, value): &(SmolStr, String)| match (name.as_str(), value.as_str()) {
        _ if graph.parameter(name).is_some() => None,
        ("closed", "false") => Some("is not watertight".to_owned()),
        _ => Some(said(phrase(name)?, "", value.parse().ok()?)),
    };
    let findings: Vec<String> = found.iter().filter_map(finding).collect();
    if findings.is_empty() { "it does not hold".to_owned() } else { format!("it {}", enumerated(&findings)) }
}

fn phrase(measure: &str) -> Option<&'static str> {
    MEASURES.iter().find(|(name, _)| *name == measure).map(|(_, phrase)| *phrase)
}

fn said(phrase: &str, bound: &str, number: f64) -> String {
    let is_one = number == 1.0 && phrase.ends_with('s');
    let phrase = if is_one { phrase.trim_end_matches('s') } else { phrase };
    phrase.replace('#', &format!("{bound}{}", figure(number)))
}

fn predicate(graph: &Graph, clause: &str) -> Option<String> {
    match clause {
        "closed" => return Some("is watertight".to_owned()),
        "!closed" => return Some("is open".to_owned()),
        _ => {}
    }
    let (left, sign, right) = comparison(clause)?;
    // A difference that must be nearly nothing is an equation.
    if let Some(difference) = left.strip_prefix("abs(").and_then(|rest| rest.strip_suffix(')'))
        && sign.starts_with('<')
    {
        let Solved { phrase, root, slope } = solved(graph, &with_sizes_named(difference))?;
        let tolerance = Expression::constant(right)?.number().ok()? / slope.abs();
        let is_loose = tolerance > 1e-4 * root.abs().max(1.0);
        let leeway = if is_loose { format!(", give or take {}", figure(tolerance)) } else { String::new() };
        return Some(said(phrase, "", root) + &leeway);
    }
    let Solved { phrase, root, slope } = solved(graph, &format!("({}) - ({right})", with_sizes_named(left)))?;
    let bound = match (sign, slope > 0.0) {
        ("==", _) => "",
        ("!=", _) => "other than ",
        (">=", true) | ("<=", false) => "at least ",
        ("<=" | ">=", _) => "at most ",
        (">", true) | ("<", false) => "more than ",
        _ => "less than ",
    };
    Some(said(phrase, bound, root))
}

/// `__height - 9` for `max_y - min_y - 9`, so that a size is one measure.
fn with_sizes_named(text: &str) -> String {
    let named = SIZES.into_iter().find_map(|(size, written)| {
        let rest = text.strip_prefix(written)?;
        (rest.is_empty() || rest.trim_start().starts_with(['+', '-'])).then(|| format!("__{size}{rest}"))
    });
    named.unwrap_or_else(|| text.to_owned())
}

/// Where an expression of one measure is zero.
struct Solved {
    phrase: &'static str,
    root: f64,
    /// How fast the expression grows with the measure.
    slope: f64,
}

/// `None` unless the expression is linear in just one measure, and otherwise reads only parameters.
fn solved(graph: &Graph, text: &str) -> Option<Solved> {
    let expression = Expression::parse(text).ok()?;
    let parameter = |name: &SmolStr| Some((name.clone(), graph.parameter(name)?.value().as_scalar()?));
    let names = || expression.names().iter().map(|name| &name.text);
    let measure = names().find(|name| parameter(name).is_none())?;
    let at = |number: f64| {
        let scope: Vec<(SmolStr, Scalar)> =
            names().filter_map(parameter).chain([(measure.clone(), number.into())]).collect();
        expression.run(&scope[..]).ok()?.number().ok()
    };
    let (start, slope) = (at(0.0)?, at(1.0)? - at(0.0)?);
    let root = -start / slope;
    let is_linear = (at(-2.0)? - start + 2.0 * slope).abs() < 1e-6 && at(root)?.abs() < 1e-6;
    is_linear.then_some(Solved { phrase: phrase(measure)?, root, slope })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(that: &str) -> Graph {
        let checks = format!(r#"checks: [(output: "outer_wall", that: "{that}")]"#);
        let text = format!(
            r#"(format: 2, parameters: {{"storeys": (value: 4)}}, nodes: {{}}, outputs: {{}}, {checks})"#
        );
        Graph::parse(&text).unwrap()
    }

    #[test]
    fn a_check_reads_as_a_sentence_with_rounded_figures() {
        for (that, expected) in [
            ("value >= 2.2", "is at least 2.2"),
            ("0.5 > value", "is less than 0.5"),
            ("closed && abs(volume - 135.492) < 0.001", "is watertight and has a volume of 135.5 m³"),
            ("abs(max_y - 2.2 - 3 * storeys) < 0.02", "reaches a height of 14.2 m, give or take 0.02"),
            ("max_y - min_y <= 12", "is at most 12 m high"),
            ("volume > 10 || area > 5", "has a volume of more than 10 m³, or has an area of more than 5 m²"),
            ("shells == 1 && items == 2 * storeys && !closed", "is in 1 piece, has 8 items and is open"),
            ("closed && shells == items && area ^ 2 > 9", "is watertight and meets 2 formulas"),
            ("storeys != 4 || genus == 0", "has 0 holes, in the cases that it names"),
            ("((é", "meets a formula"),
        ] {
            let graph = graph(that);
            assert_eq!(sentence(&graph, graph.checks().next().unwrap()), format!("“Outer wall” {expected}."));
        }
    }

    #[test]
    fn a_failure_says_what_was_found_and_with_which_values() {
        let pairs =
            |pairs: &[(&str, &str)]| pairs.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let cause = Cause::Found(pairs(&[("closed", "false"), ("volume", "12.3456"), ("storeys", "9")]));
        let failure = Failure::Tried { values: Some(pairs(&[("storeys", "9")])), cause };
        let expected = "With storeys 9, it is not watertight and has a volume of 12.35 m³.";
        assert_eq!(why_not(&graph("closed"), &failure), expected);
    }
}
