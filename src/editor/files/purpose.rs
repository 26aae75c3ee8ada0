//! Why a path is asked for, and what waits for the answer.

use crate::exchange::{Format, drawing::DrawingFormat};
use crate::kinds::idioms::IMPORTERS;

/// What drops the document, and so must wait until it is saved or given up.
#[derive(Clone, Copy, PartialEq)]
pub enum Leaving {
    New,
    /// For a new graph with a house in it.
    House,
    Open,
    /// For the file that has been named.
    File,
    Example(usize),
    Quit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    Import,
    Save(Option<Leaving>),
    Export,
    Schedule,
    /// Of drawings.
    Set,
    Sheet,
    /// Of the view.
    Picture,
    /// For the selected node to paint with.
    Texture,
    /// A graph whose groups the palette is to offer.
    Library,
}

impl Purpose {
    pub(super) fn reads(self) -> bool {
        matches!(self, Self::Open | Self::Import | Self::Texture | Self::Library)
    }

    /// Of its dialog.
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a graph",
            Self::Import => "Import a plan, a map, a mesh or a heightmap",
            Self::Save(_) => "Save the graph",
            Self::Export => "Export the model",
            Self::Schedule => "Save the schedule",
            Self::Set => "Save the set of drawings",
            Self::Sheet => "Save the sheet",
            Self::Picture => "Export a picture",
            Self::Texture => "Paint with a PNG or JPEG picture",
            Self::Library => "Use the groups of a library",
        }
    }

    /// On its dialog's primary button.
    pub(super) fn verb(self) -> &'static str {
        match self {
            Self::Open => "Open it",
            Self::Import => "Import it",
            Self::Save(_) | Self::Schedule | Self::Set | Self::Sheet => "Save it",
            Self::Export | Self::Picture => "Export it",
            Self::Texture | Self::Library => "Use it",
        }
    }

    /// The first is the usual one.
    pub fn endings(self) -> Vec<&'static str> {
        match self {
            Self::Open | Self::Save(_) | Self::Library => vec!["ron"],
            Self::Import => IMPORTERS.iter().flat_map(|importer| importer.endings).copied().collect(),
            Self::Export => Format::ALL.map(Format::ending).into_iter().chain(["svg", "dxf"]).collect(),
            Self::Schedule => vec!["csv"],
            Self::Set => vec!["pdf"],
            Self::Sheet => DrawingFormat::ALL.map(DrawingFormat::ending).into(),
            Self::Picture => vec!["png"],
            Self::Texture => vec!["png", "jpg", "jpeg"],
        }
    }
}
