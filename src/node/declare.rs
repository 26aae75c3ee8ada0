//! The macros that declare nodes.

/// Declares a kind of node: a struct of all that its function may read, whose `spec` describes the kind.
///
/// ```text
/// node! {
///     /// What it does, for the palette and the reference.
///     Mode "kind" ["search", "synonyms"] => function;
///     role Changes;
///     struct Inputs<'a> {
///         /// Help for this input.
///         name: Type = declaration(),
///     }
///     reads {
///         storey: Tag,
///     }
///     outputs Outputs {
///         /// Needed only if they are not just `shapes`.
///         Name: PortType,
///     }
/// }
///
/// fn function(cx: &mut Context, Inputs { name, storey }: Inputs) -> Result { … cx.emit_to(Outputs::Name, item) }
/// ```
///
/// The modes are those of [`Mode`](super::Mode), the declarations those of [`input`](super::input), and the types under
/// `reads` those of [`reads`](super::reads). An input whose type is an `Option` may be left empty. An input that only
/// the engine reads, as the list of a `Pass` node is, is declared as `_name: ()`.
///
/// The `role` is a [`Job`](super::Job) or a whole [`Role`](super::Role), and may be left out.
///
/// A list whose items are given back changed is `.passed_on()`, so that they keep their identities. An input that has
/// no bearing on the mesh is `.unkeyed()`, which spares building that again.
macro_rules! node {
    (
        $(#[doc = $summary:literal])+
        $mode:ident $kind:literal [$($synonym:literal),*] => $function:ident;
        $(role $role:expr;)?
        struct $inputs:ident $(<$life:lifetime>)? {
            $($(#[doc = $help:literal])+ $input:ident: $type:ty = $declared:expr,)+
        }
        $(reads {
            $($read:ident: $read_type:ty,)+
        })?
        $(outputs $outputs:ident $({ $($declared_outputs:tt)+ })?)?
    ) => {
        struct $inputs $(<$life>)? {
            $($input: $type,)+
            $($($read: $read_type,)+)?
        }

        $($crate::node::outputs! { $outputs $({ $($declared_outputs)+ })? })?

        impl<'a> $inputs $(<$life>)? {
            #[allow(clippy::disallowed_methods, reason = "these are the reads that the kind declares")]
            fn of(call: $crate::node::Call<'a>) -> Self {
                let mut index = 0..;
                Self {
                    $($input: call.argument(index.next().unwrap_or_default()),)+
                    $($($read: $crate::node::Read::read(stringify!($read).trim_start_matches("r#"), call),)+)?
                }
            }

            fn spec(family: &'static str) -> $crate::node::Spec {
                let declare: &[fn(&mut $crate::node::Needs)] =
                    &[$($(|needs| <$read_type as $crate::node::Read>::declare(stringify!($read).trim_start_matches("r#"), needs)),+)?];
                let mut needs = $crate::node::Needs::default();
                declare.iter().for_each(|declare| declare(&mut needs));
                $crate::node::Spec {
                    kind: $kind.into(),
                    family,
                    summary: concat!($($summary),+).trim().into(),
                    synonyms: vec![$($synonym.into()),*],
                    role: {
                        #[allow(unused_imports, reason = "most roles need only some")]
                        use $crate::node::{Job::*, Role, Thing};
                        None$(.or(Some(Role::from($role))))?.unwrap_or_default()
                    },
                    inputs: {
                        #[allow(unused_imports, reason = "few inputs have a handle")]
                        use $crate::node::Handle;
                        use $crate::node::{FromArgument, input::*};
                        vec![$(
                            <$type as FromArgument>::declare($declared)
                                .named(stringify!($input).trim_start_matches('_'), concat!($($help),+))
                        ),+]
                    },
                    outputs: std::iter::empty()$(.chain($outputs::declared()))?.collect(),
                    mode: $crate::node::Mode::$mode,
                    run: |cx| $function(cx, $inputs::of(cx.call())),
                    needs,
                    review: None,
                    makes_outputs_on_demand: false,
                }
                .completed()
            }
        }
    };
}

/// Declares an enum of a kind's outputs, each named as its variant is, in snake case. With no variants, it stands for an
/// enum that has been declared elsewhere.
macro_rules! outputs {
    ($outputs:ident) => {};
    ($outputs:ident { $($(#[doc = $help:literal])+ $output:ident: $carries:ident,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(super) enum $outputs {
            $($output,)+
        }

        impl $outputs {
            pub(super) fn declared() -> Vec<$crate::node::Output> {
                vec![$($crate::node::Output {
                    name: $crate::base::words::snake_case(&format!("{:?}", Self::$output)).into(),
                    help: concat!($($help),+).trim().into(),
                    carries: $crate::node::PortType::$carries,
                }),+]
            }
        }

        impl From<$outputs> for $crate::node::OutputId {
            fn from(output: $outputs) -> Self {
                Self(output as usize)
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
            fn from_argument(argument: &'a $crate::node::Argument, call: $crate::node::Call<'a>) -> Option<Self> {
                match <&smol_str::SmolStr>::from_argument(argument, call)?.as_str() {
                    $($name => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use {choices, node, outputs};
