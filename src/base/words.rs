//! Wording that messages share.

/// The candidate that `typed` most likely meant, if any is close.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(100).collect();
    let likeness = |candidate: &str| {
        let candidate: String = candidate.to_lowercase().chars().take(100).collect();
        strsim::normalized_damerau_levenshtein(&typed, &candidate)
            .max(strsim::jaro_winkler(&typed, &candidate) - 0.3)
    };
    candidates
        .into_iter()
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(score, _)| *score >= 0.5)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, candidate)| candidate)
}

/// A name that is not known, with the nearest one that is.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("unknown {what} `{name}`{hint}")]
pub struct Unknown {
    what: &'static str,
    name: String,
    hint: String,
}

impl Unknown {
    pub fn new<'a>(what: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        let hint = match nearest(name, known.iter().copied()) {
            Some(meant) => return Self::meaning(what, name, meant),
            None if (1..=12).contains(&known.len()) => format!("; known: {}", known.join(", ")),
            None => String::new(),
        };
        Self { what, name: shortened(name), hint }
    }

    pub fn meaning(what: &'static str, name: &str, meant: &str) -> Self {
        Self { what, name: shortened(name), hint: format!("; did you mean `{meant}`?") }
    }
}

/// Users' text, cut to a length that suits a message.
pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `1234567` as `1,234,567`.
pub fn grouped(count: usize) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["sh", "ch", "ss", "x"].iter().any(|ending| noun.ends_with(ending)) => format!("{noun}es"),
        _ if noun.ends_with('s') || noun.ends_with("urniture") => noun.to_owned(),
        _ => format!("{noun}s"),
    }
}

/// `1 item`, `2 items`.
pub fn counted(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{} {}", grouped(count), plural(noun)) }
}

/// The shortest text that reads back as exactly this number.
pub fn exact(number: f64) -> String {
    if number == 0.0 || (1e-7..1e16).contains(&number.abs()) {
        format!("{}", number + 0.0)
    } else {
        format!("{number:e}")
    }
}

/// With its first letter a capital.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `DualAspect` gives `dual_aspect`.
pub fn snake_case(name: &str) -> String {
    let parted = name.char_indices().flat_map(|(at, letter)| {
        (at > 0 && letter.is_uppercase()).then_some('_').into_iter().chain([letter])
    });
    parted.collect::<String>().to_lowercase()
}

/// A number for people: twelve significant digits, which hides rounding noise.
pub fn readable(number: f64) -> String {
    exact(format!("{number:.11e}").parse().unwrap_or(number))
}

/// A number to at most `places` decimals.
pub fn rounded(number: f64, places: usize) -> String {
    exact(format!("{number:.places$}").parse().unwrap_or(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_finds_its_word_and_nonsense_finds_none() {
        let kinds = ["box", "cylinder", "cone", "circle"];
        assert_eq!(nearest("Cylindre", kinds), Some("cylinder"));
        assert_eq!(nearest("cyl", kinds), Some("cylinder"));
        assert_eq!(nearest("gargoyle", kinds), None);
    }

    #[test]
    fn numbers_read_well() {
        assert_eq!(counted(1_234_567, "mesh"), "1,234,567 meshes");
        assert_eq!(
            ["canopy", "bay", "box", "ridge tiles"].map(plural),
            ["canopies", "bays", "boxes", "ridge tiles"]
        );
        assert_eq!(readable(0.1 + 0.2), "0.3");
        assert_eq!(exact(0.1 + 0.2), "0.30000000000000004");
        assert_eq!(exact(-0.0), "0");
        assert_eq!(exact(1e300), "1e300");
        assert_eq!(rounded(-0.0001, 3), "0");
    }
}
