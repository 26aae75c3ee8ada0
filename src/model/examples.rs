//! The examples, compiled into the program.

use crate::base::files;
use std::io;
use std::path::Path;

pub struct Example {
    pub name: &'static str,
    pub text: &'static str,
    /// The files that it reads, by their names beside it.
    pub companions: &'static [(&'static str, &'static str)],
    /// A small JPEG, which `scripts/gallery` makes.
    #[cfg(feature = "editor")]
    pub picture: &'static [u8],
}

macro_rules! examples {
    ($($name:literal [$($companion:literal),*];)*) => {
        pub static EXAMPLES: &[Example] = &[$(Example {
            name: $name,
            text: include_str!(concat!("../../graphs/", $name, ".ron")),
            companions: &[$(($companion, include_str!(concat!("../../graphs/", $companion)))),*],
            #[cfg(feature = "editor")]
            picture: include_bytes!(concat!("../../assets/examples/", $name, ".jpg")),
        }),*];
    };
}

examples! {
    "house" [];
    "gatehouse" [];
    "flats" [];
    "district" [];
    "apartments" [];
    "paris" [];
    "curtain_wall" [];
    "zoning" [];
    "courtyard" ["courtyard.geojson"];
    "inn" [];
    "ruin" [];
    "temple" [];
    "tower" [];
    "stair" [];
    "street" [];
    "caves" [];
    "hill_town" ["street.ron", "gatehouse.ron"];
    "site" ["site.geojson"];
    "primitives" [];
}

pub static STARTER: Example = Example {
    name: "starter",
    text: include_str!("../../assets/starter.ron"),
    companions: &[],
    #[cfg(feature = "editor")]
    picture: &[],
};

impl Example {
    /// The first sentence of its opening comment.
    pub fn summary(&self) -> &'static str {
        let line = self.text.lines().next().unwrap_or_default().trim_start_matches("// ");
        line.split_inclusive(". ").next().unwrap_or_default().trim()
    }

    /// Writes the files that it reads into a folder, but over none that is there.
    pub fn write_companions(&self, folder: &Path) -> io::Result<()> {
        let missing = self
            .companions
            .iter()
            .map(|(name, text)| (folder.join(name), text))
            .filter(|(path, _)| !path.exists());
        missing
            .into_iter()
            .try_for_each(|(path, text)| files::replace(&path, |file| file.write_all(text.as_bytes())))
    }
}
