//! Binary STL.

use super::part::Part;
use crate::exchange::Project;
use glam::DVec3;
use std::io::{self, Write};

/// `origin` is what has been taken off the coordinates.
pub fn write(parts: &[Part], origin: DVec3, project: &Project, file: &mut dyn Write) -> io::Result<()> {
    // A header that starts with "solid" would be taken for the text form.
    let header =
        if origin == DVec3::ZERO { "Corbel".to_owned() } else { format!("Corbel, origin at {origin}") };
    let header = project
        .plain_credit()
        .map_or(header.clone(), |credit| format!("{header}. {}", credit.trim_start_matches("Map data ")));
    write!(file, "{header:80.80}")?;
    let count: usize = parts.iter().map(|part| part.mesh.triangles.len()).sum();
    file.write_all(&(count as u32).to_le_bytes())?;
    for part in parts {
        let mesh = part.mesh.transformed(&part.matrix);
        for triangle in 0..mesh.triangles.len() {
            let [a, b, c] = mesh.points(triangle);
            let numbers = [mesh.cross(triangle).normalize_or_zero(), a, b, c]
                .map(|vector| vector.as_vec3().to_array().map(f32::to_le_bytes));
            file.write_all(numbers.as_flattened().as_flattened())?;
            file.write_all(&[0; 2])?;
        }
    }
    Ok(())
}
