//! Taking an expression's text apart at its operators.

/// The parts of a text between an operator, wherever that is in no brackets and no quotes.
pub fn split<'a>(text: &'a str, operator: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut is_quoted = false;
    for (at, letter) in text.char_indices() {
        match letter {
            '\'' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' => depth += 1,
            ')' => depth -= 1,
            _ if depth == 0 && at >= start && text[at..].starts_with(operator) => {
                parts.push(text[start..at].trim());
                start = at + operator.len();
            }
            _ => {}
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// The two sides of a comparison, with its sign between them.
pub fn comparison(clause: &str) -> Option<(&str, &'static str, &str)> {
    ["==", "!=", "<=", ">=", "<", ">"].into_iter().find_map(|sign| match split(clause, sign)[..] {
        [left, right] => Some((left, sign, right)),
        _ => None,
    })
}

/// `a`, `a and b`, or `a, b and c`.
pub fn enumerated(phrases: &[String]) -> String {
    match phrases {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => phrases.concat(),
    }
}
