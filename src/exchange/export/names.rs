//! Names that differ, since readers take two materials of one name for one.

use rustc_hash::{FxHashMap, FxHashSet};

/// The same names, with a number after each that is taken by an earlier one. Some readers ignore letter case.
pub fn made_distinct(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let names: Vec<String> = names.into_iter().collect();
    let given: FxHashSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let mut latest = FxHashMap::<String, usize>::default();
    let distinct = |name: String| {
        let number = latest.entry(name.to_lowercase()).or_default();
        loop {
            *number += 1;
            let numbered = format!("{name}_{number}");
            match *number {
                1 => return name,
                _ if given.contains(&numbered.to_lowercase()) => {}
                _ => return numbered,
            }
        }
    };
    names.into_iter().map(distinct).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_never_takes_a_name_that_was_given() {
        let names = ["oak", "Oak", "oak_2", "oak", "ash"].map(str::to_owned);
        assert_eq!(super::made_distinct(names), ["oak", "Oak_3", "oak_2", "oak_4", "ash"]);
    }
}
