//! The macros that declare nodes.

/// Declares a kind of node: a struct of its inputs, whose `spec` describes it and calls its function.
///
/// ```text
/// node! {
///     /// What it does, for the palette and the reference.
///     Mode "kind" ["search", "synonyms"] => function;
///     struct Inputs<'a> {
///         /// Help for this input.
///         name: Type = declaration(),
///     }
///     outputs {
///         /// Needed only if they are not just `shapes`.
///         name: PortType,
///     }
/// }
///
/// fn function(cx: &mut Context, Inputs { name }: Inputs) -> Result { … }
/// ```
///
/// An input that only the engine reads, as the list of a `Pass` node is, is declared as `_name: ()`.
///
/// The modes are those of [`Mode`](super::Mode), and the declarations those of [`input`](super::input).
///
/// A run of a group is told only what its nodes declare that they need, so leaving one of these out is a silent fault:
///
/// | If the function | Declare |
/// |---|---|
/// | Reads a tag that an input names | that input as `tag_name()` |
/// | Draws numbers from its item's id | a `seed()` |
/// | Sets `bearing` or `facing` | `.uses_north()` on its spec |
/// | Tells left from right, or looks at the sun | `.uses_model_axes()` |
/// | Copies tags under a prefix | `.prefixes_tags()` |
/// | Gives back the items that it takes, changed | their input as `.passed_on()`, to keep their identities |
/// | Builds the same mesh whatever an input is | that input as `.unkeyed()`, to spare rebuilding |
macro_rules! node {
    (
        $(#[doc = $summary:literal])+
        $mode:ident $kind:literal [$($synonym:literal),*] => $function:ident;
        struct $inputs:ident $(<$life:lifetime>)? {
            $($(#[doc = $help:literal])+ $input:ident: $type:ty = $declared:expr,)+
        }
        $(outputs {
            $($(#[doc = $output_help:literal])+ $output:ident: $carries:ident,)+
        })?
    ) => {
        struct $inputs $(<$life>)? {
            $($input: $type,)+
        }

        impl $(<$life>)? $inputs $(<$life>)? {
            fn spec(family: &'static str) -> $crate::node::Spec {
                $crate::node::Spec {
                    kind: $kind.into(),
                    family,
                    summary: concat!($($summary),+).trim().into(),
                    synonyms: &[$($synonym),*],
                    inputs: {
                        use $crate::node::input::*;
                        vec![$($declared.named(stringify!($input).trim_start_matches('_'), concat!($($help),+))),+]
                    },
                    outputs: vec![$($($crate::node::Output {
                        name: stringify!($output).into(),
                        help: concat!($($output_help),+).trim().into(),
                        carries: $crate::node::PortType::$carries,
                    }),+)?],
                    mode: $crate::node::Mode::$mode,
                    run: |cx| {
                        let mut index = 0..;
                        let inputs = $inputs { $($input: cx.argument(index.next().unwrap_or_default()),)+ };
                        $function(cx, inputs)
                    },
                    uses_north: false,
                    uses_model_axes: false,
                    prefixes_tags: false,
                    review: None,
                    makes_outputs_on_demand: false,
                }
                .completed()
            }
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

pub(crate) use {choices, node};
