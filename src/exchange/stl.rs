//! Binary STL.

use super::Part;
use std::io::{self, Write};

pub fn write(parts: &[Part], file: &mut dyn Write) -> io::Result<()> {
    // A header that starts with "solid" would be taken for the text form.
    write!(file, "{:80}", "Corbel")?;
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
