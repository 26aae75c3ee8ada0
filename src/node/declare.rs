//! The macros that declare nodes.

/// Declares a family of nodes as `pub fn specs()`.
///
/// Each has its summary, its [`Mode`](super::Mode), its kind and search synonyms, its inputs as typed
/// variables, its outputs unless they are just `shapes`, and its function.
macro_rules! nodes {
    (
        family $family:literal;
        $(
            $(#[doc = $summary:literal])+
            $mode:ident $kind:literal [$($synonym:literal),*] (
                $($(#[doc = $help:literal])+ $input:ident: $type:ty = $declared:expr,)*
            )
            $(-> ($($(#[doc = $output_help:literal])+ $output:ident: $carries:ident,)+))?
            |$cx:ident| $body:block
        )+
    ) => {
        pub fn specs() -> Vec<$crate::node::Spec> {
            use $crate::node::{Mode, Spec, input::*};
            vec![$(
                Spec {
                    kind: $kind.into(),
                    family: $family,
                    summary: concat!($($summary),+).trim().into(),
                    synonyms: &[$($synonym),*],
                    inputs: vec![$($declared.named(stringify!($input), concat!($($help),+))),*],
                    outputs: vec![$($($crate::node::Output {
                        name: stringify!($output).into(),
                        help: concat!($($output_help),+).trim().into(),
                        carries: $crate::node::PortType::$carries,
                    }),+)?],
                    mode: Mode::$mode,
                    run: |$cx| {
                        let mut index = 0..;
                        $(let $input: $type = $cx.argument(index.next().unwrap_or_default());)*
                        $body
                    },
                }
                .completed()
            ),+]
        }
    };
}

/// Names the variants of an enum for a choice input. The first is the default.
macro_rules! choices {
    ($type:ty { $($name:literal => $variant:ident),+ }) => {
        impl $crate::node::input::Choice for $type {
            const NAMES: &[&str] = &[$($name),+];
        }

        impl<'a> $crate::node::FromArgument<'a> for $type {
            fn from_argument(argument: &'a $crate::node::Argument, item: &'a $crate::shape::Item) -> Option<Self> {
                match <&smol_str::SmolStr>::from_argument(argument, item)?.as_str() {
                    $($name => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use {choices, nodes};
