//! Why a path is asked for, and what waits for the answer.

use crate::exchange::{Format, drawing::DrawingFormat};
use crate::kinds::idioms::IMPORTERS;

/// What drops the document, and so must wait until it is saved or given up.
#[derive(Clone, Copy, PartialEq)]
pub enum Leaving {
    New,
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
