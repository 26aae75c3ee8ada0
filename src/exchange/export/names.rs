//! Names that differ, since readers take two things of one name for one. Some readers ignore letter case.

use crate::shape::Material;
use rustc_hash::FxHashMap;

/// A name for each of some things, which depends neither on their order nor on things of other names.
///
/// `name` gives a thing's name for a number of tries. All that share a name try again, and any that still do after
/// three tries are numbered.
pub fn told_apart<T>(things: &[T], name: impl Fn(&T, usize) -> String) -> Vec<String> {
    let mut names: Vec<String> = things.iter().map(|thing| name(thing, 0)).collect();
    for tries in 1.. {
        let mut firsts = FxHashMap::<String, usize>::default();
        let mut is_shared = vec![false; names.len()];
        for (index, name) in names.iter().enumerate() {
            let first = *firsts.entry(name.to_lowercase()).or_insert(index);
            if first != index {
                is_shared[first] = true;
                is_shared[index] = true;
            }
        }
        if !is_shared.contains(&true) {
            break;
        }
        for index in (0..names.len()).filter(|&index| is_shared[index]) {
            names[index] =
                if tries < 3 { name(&things[index], tries) } else { format!("{}_{index}", names[index]) };
        }
    }
    names
}

/// Different materials of one name are told apart by their colours, or else by digests. `spelled` gives a name as the
/// format would hold it.
pub fn of_materials(materials: &[&Material], spelled: impl Fn(&str) -> String) -> Vec<String> {
    told_apart(materials, |material, tries| {
        let label = spelled(&material.label());
        match tries {
            0 => label,
            1 => format!("{label}_{}", material.mean_colour().to_string().trim_start_matches('#')),
            _ => format!("{label}_{}", material.key_in_file().short()),
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_things_that_share_a_name_lose_it() {
        let things = [("oak", "a"), ("Oak", "b"), ("oak_a", "c"), ("ash", "d"), ("elm", "e"), ("elm", "e")];
        let names = super::told_apart(&things, |(name, key), tries| {
            format!("{name}{}", format!("_{key}").repeat(tries))
        });
        assert_eq!(names, ["oak_a_a", "Oak_b", "oak_a_c_c", "ash", "elm_e_e_4", "elm_e_e_5"]);
    }
}
