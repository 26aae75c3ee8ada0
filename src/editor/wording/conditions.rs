//! The conditions that pointing writes, as the places that they mean.

use super::clauses::{comparison, split};
use super::names::floor_name;
use crate::base::words::capitalised;

/// `Ground floor, south, last bay`. `None` for a condition that has any other clause.
pub fn place(condition: &str) -> Option<String> {
    let places: Option<Vec<String>> = split(condition, "&&").into_iter().map(place_of_clause).collect();
    Some(capitalised(&places?.join(", ")))
}

fn place_of_clause(clause: &str) -> Option<String> {
    let (tag, sign, value) = comparison(clause)?;
    let number = value.parse::<usize>().ok();
    let text = value.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    let place = match (tag, value) {
        ("storey", "storey_count - 1") => "top floor".to_owned(),
        ("storey", _) => floor_name(number?),
        ("bay", "bay_count - 1") => "last bay".to_owned(),
        ("bay", _) => format!("bay {}", number?.saturating_add(1)),
        ("side_name" | "facing" | "room" | "unit" | "use", _) => {
            text.filter(|text| !text.contains('\''))?.to_owned()
        }
        _ => return None,
    };
    match sign {
        "==" => Some(place),
        ">" if (tag, value) == ("storey", "0") => Some("upstairs".to_owned()),
        "!=" => Some(format!("not {place}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_is_a_place_only_if_all_of_it_can_be_told() {
        let corner = "storey == 0 && side_name == 'south right' && bay == bay_count - 1";
        assert_eq!(place(corner).unwrap(), "Ground floor, south right, last bay");
        assert_eq!(place("storey != 1 && bay == 2").unwrap(), "Not first floor, bay 3");
        assert_eq!(place("storey == 0 || storey == 2"), None);
        assert_eq!(place("side_name == 'a' || side_name == 'b'"), None);
        assert_eq!(place("storey == 0 && width > 2"), None);
    }
}
