//! One mesh from parts that meet flush.

use crate::base::cancel::Cancel;
use crate::geometry::boolean::{self, Method, Operand, Operation};
use crate::geometry::{Closure, Mesh, Result};

/// Unless they are all sound solids, they are only set side by side, and the whole is as unsound as they are.
pub fn fuse(mut parts: Vec<Mesh>, operation: Operation, cancel: &Cancel) -> Result<Mesh> {
    if parts.len() == 1 {
        return Ok(parts.remove(0));
    }
    let operands: Vec<Operand> = parts.iter().map(Operand::plain).collect();
    match parts.iter().map(|part| part.closure).find(|closure| *closure != Closure::Solid) {
        None => Ok(boolean::combine(&operands, operation, Method::General, cancel)?.mesh),
        Some(closure) => Ok(boolean::gather(&operands, closure)),
    }
}
