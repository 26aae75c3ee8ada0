//! Which of the crate's modules use which, as far as the paths in their text tell.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// The segments of a Rust path.
type Segments = Vec<String>;

/// For each child of one module, the siblings that it uses. The module's own file is the child `self`.
type Uses<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// A path as a file writes it.
struct Mention {
    path: Segments,
    /// The name under which `use` brings it in.
    binds: Option<String>,
    is_reexport: bool,
}

/// The mentions of each module, under its path from `crate`. Tests are left out.
pub struct Modules(BTreeMap<Segments, Vec<Mention>>);

impl Modules {
    pub fn new(sources: impl IntoIterator<Item = (PathBuf, String)>) -> Self {
        let mut modules = BTreeMap::new();
        for (file, text) in sources {
            let mut module: Segments =
                file.with_extension("").iter().map(|part| part.to_string_lossy().into_owned()).collect();
            module[0] = "crate".to_owned();
            module.pop_if(|last| last == "mod" || last == "lib");
            if file.extension().is_some_and(|ending| ending == "rs") && !module.contains(&"tests".to_owned())
            {
                modules.insert(module, mentions(&tokens(&text)));
            }
        }
        Self(modules)
    }

    /// One circle for each module whose children have any, as `crate::parent: a -> b -> a`.
    pub fn circles(&self) -> Vec<String> {
        let mut levels = BTreeMap::<&[String], Uses>::new();
        for (user, mentions) in &self.0 {
            for mention in mentions {
                let Some(used) = self.home_of(user, &mention.path) else { continue };
                let shared = user.iter().zip(used).take_while(|(a, b)| a == b).count();
                let [from, to] = [user, used].map(|module| module.get(shared).map_or("self", String::as_str));
                // A parent that only passes on its child's names does not depend on it.
                let is_passed_on = from == "self" && mention.is_reexport;
                if from != to && !is_passed_on {
                    levels.entry(&user[..shared]).or_default().entry(from).or_default().insert(to);
                }
            }
        }
        let described = |(parent, uses): (&[String], Uses)| {
            Some(format!("{}: {}", parent.join("::"), circle(uses)?.join(" -> ")))
        };
        levels.into_iter().filter_map(described).collect()
    }

    /// The module that defines what `path` names within `user`, or `None` for another crate's.
    fn home_of(&self, user: &[String], path: &[String]) -> Option<&Segments> {
        let mut module = user.to_vec();
        for (index, segment) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => module.truncate(1),
                "super" => module.truncate(module.len() - 1),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ if index == 0 => return None,
                _ => match self.0.get(&module)?.iter().find(|used| used.binds.as_ref() == Some(segment)) {
                    Some(import) => return self.home_of(&module, &import.path),
                    None => break,
                },
            }
        }
        self.0.get_key_value(&module).map(|(module, _)| module)
    }
}

fn circle(mut uses: Uses<'_>) -> Option<Vec<&str>> {
    // Once the dead ends are gone, any walk comes round.
    while let Some((&dead_end, _)) =
        uses.iter().find(|(_, used)| !used.iter().any(|to| uses.contains_key(to)))
    {
        uses.remove(dead_end);
    }
    let mut walk = vec![*uses.keys().next()?];
    loop {
        let next = *uses[walk.last()?].iter().find(|&to| uses.contains_key(to))?;
        let earlier = walk.iter().position(|&module| module == next);
        walk.push(next);
        if let Some(start) = earlier {
            return Some(walk.split_off(start));
        }
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Words, `::` and single signs, without comments or the tests at the end.
fn tokens(text: &str) -> Vec<&str> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let mut tokens = Vec::new();
    for line in code.lines() {
        let mut rest = line.trim_start();
        while let Some(first) = rest.chars().next().filter(|_| !rest.starts_with("//")) {
            let length = match rest.find(|letter| !is_in_word(letter)) {
                Some(0) if rest.starts_with("::") => 2,
                Some(0) => first.len_utf8(),
                end => end.unwrap_or(rest.len()),
            };
            tokens.push(&rest[..length]);
            rest = rest[length..].trim_start();
        }
    }
    tokens
}

fn mentions(mut tokens: &[&str]) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let mut is_public = false;
    loop {
        match tokens {
            [] => return mentions,
            ["pub", ..] => {
                let is_restricted = tokens.get(1) == Some(&"(");
                let last = tokens.iter().position(|&token| is_restricted && token == ")").unwrap_or(0);
                tokens = &tokens[last + 1..];
                is_public = tokens.first() == Some(&"use");
            }
            ["use", rest @ ..] => {
                tokens = rest;
                for (path, name) in take_tree(&mut tokens, Vec::new()) {
                    mentions.push(Mention { path, binds: Some(name), is_reexport: is_public });
                }
                is_public = false;
            }
            [word, "::", ..] if word.starts_with(is_in_word) => {
                for (path, _) in take_tree(&mut tokens, Vec::new()) {
                    mentions.push(Mention { path, binds: None, is_reexport: false });
                }
            }
            [_, rest @ ..] => tokens = rest,
        }
    }
}

/// Takes a tree such as `a::{b, c::d as e}` off the front, and gives each of its paths with its name.
fn take_tree(tokens: &mut &[&str], mut path: Segments) -> Vec<(Segments, String)> {
    while let [segment, "::", rest @ ..] = tokens {
        path.push((*segment).to_owned());
        *tokens = rest;
    }
    match *tokens {
        ["{", rest @ ..] => {
            *tokens = rest;
            let mut leaves = Vec::new();
            while let [next, rest @ ..] = *tokens {
                match *next {
                    "}" => {
                        *tokens = rest;
                        break;
                    }
                    "," => *tokens = rest,
                    _ => leaves.extend(take_tree(tokens, path.clone())),
                }
            }
            leaves
        }
        [last, "as", name, rest @ ..] | [last @ name, rest @ ..] => {
            *tokens = rest;
            path.push((*last).to_owned());
            vec![(path, (*name).to_owned())]
        }
        [] => Vec::new(),
    }
}
