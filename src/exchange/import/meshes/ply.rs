//! PLY, text or binary, with the colours of its faces or vertices.

use super::options::MeshOptions;
use super::soup::{FaceGroup, Scene, Soup};
use crate::base::text::Decoded;
use crate::exchange::import::error::{Result, guarded, malformed};
use crate::exchange::import::imported::Skipped;
use crate::exchange::import::numbers::with_decimal_points;
use crate::geometry::Vertex;
use crate::shape::Colour;
use glam::{DVec3, Vec2, Vec3};
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};
use smallvec::SmallVec;

const FORMAT: &str = "PLY";

/// A vertex or a face.
#[derive(Default)]
struct Element {
    point: DVec3,
    normal: Vec3,
    uv: Vec2,
    colour: Option<[u8; 3]>,
    corners: SmallVec<[u32; 4]>,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        macro_rules! read {
            ($($scalar:ident $list:ident),*) => {
                match property {
                    $(Property::$scalar(number) => f64::from(number),
                    Property::$list(numbers) => {
                        self.corners.extend(numbers.into_iter().filter(|_| name.starts_with("vertex_ind")).map(|index| f64::from(index) as i64 as u32));
                        0.0
                    })*
                }
            };
        }
        let white = match property {
            Property::Float(_) | Property::Double(_) => 1.0,
            Property::UShort(_) => 65_535.0,
            _ => 255.0,
        };
        let number = read!(Char ListChar, UChar ListUChar, Short ListShort, UShort ListUShort, Int ListInt, UInt ListUInt, Float ListFloat, Double ListDouble);
        let among = |names: &[&str]| names.iter().position(|known| *known == name);
        if let Some(axis) = among(&["x", "y", "z"]) {
            self.point[axis] = number;
        } else if let Some(axis) = among(&["nx", "ny", "nz"]) {
            self.normal[axis] = number as f32;
        } else if let Some(axis) = among(&["s", "t", "u", "v", "texture_u", "texture_v"]) {
            self.uv[axis % 2] = number as f32;
        } else if let Some(channel) =
            among(&["red", "green", "blue", "diffuse_red", "diffuse_green", "diffuse_blue"])
        {
            self.colour.get_or_insert_default()[channel % 3] = (number * 255.0 / white).round() as u8;
        }
        PropertyAccessResult::Set
    }
}

/// The file with its header in lower case, and a text body as plain as the crate wants it.
fn normalised(bytes: &[u8], decimal_comma: bool) -> Result<Vec<u8>> {
    const END: &[u8] = b"end_header";
    let end = bytes.windows(END.len()).take(1 << 20).position(|word| word.eq_ignore_ascii_case(END));
    let body = end.and_then(|end| Some(end + bytes[end..].iter().position(|&byte| byte == b'\n')? + 1));
    let is_binary = body
        .is_some_and(|body| String::from_utf8_lossy(&bytes[..body]).to_lowercase().contains("format binary"));
    let (text, rest) = bytes.split_at(body.filter(|_| is_binary).unwrap_or(bytes.len()));
    let mut normal_form = Vec::with_capacity(bytes.len());
    let mut is_in_header = false;
    for (number, line) in (1..).zip(Decoded::new(text).text.to_lowercase().lines().map(str::trim)) {
        if !["comment", "obj_info"].iter().any(|keyword| line.starts_with(keyword)) && !line.is_empty() {
            normal_form.extend(with_decimal_points(line, number, decimal_comma)?.bytes().chain([b'\n']));
            is_in_header = line == "ply" || (is_in_header && line.as_bytes() != END);
        } else if is_in_header {
            // It keeps the line numbers in the crate's errors right.
            normal_form.extend(b"comment -\n");
        }
    }
    normal_form.extend(rest);
    Ok(normal_form)
}

pub fn read(bytes: &[u8], options: &MeshOptions) -> Result<Scene> {
    let normal_form = normalised(bytes, options.decimal_comma)?;
    // The crate would make every element that the header promises, even from no bytes at all.
    let header =
        Parser::<Element>::new().read_ply_header(&mut &normal_form[..]).map_err(malformed(FORMAT))?;
    if header.elements.values().any(|element| element.count > normal_form.len()) {
        return Err(malformed(FORMAT)("its header counts more than the file holds"));
    }
    let mut file = guarded(FORMAT, || {
        Parser::<Element>::new().read_ply(&mut &normal_form[..]).map_err(malformed(FORMAT))
    })?;
    drop(normal_form);
    let [vertices, faces] =
        ["vertex", "face"].map(|name| file.payload.get_mut(name).map(std::mem::take).unwrap_or_default());
    let mut soup = Soup { groups: vec![FaceGroup::default()], ..Soup::default() };
    let mut skipped = Skipped::default();
    let mut colours = Vec::new();
    for (name, elements) in &file.payload {
        skipped.add(&format!("`{name}` element"), elements.len());
    }
    skipped.add("point", if faces.is_empty() { vertices.len() } else { 0 });
    soup.positions = vertices.iter().map(|vertex| vertex.point).collect();
    soup.vertices = (0u32..)
        .zip(&vertices)
        .map(|(position, vertex)| Vertex { position, normal: vertex.normal, uv: vertex.uv })
        .collect();
    for (index, face) in faces.iter().enumerate() {
        if face.corners.iter().any(|&corner| corner as usize >= vertices.len()) {
            return Err(malformed(FORMAT)(format!("face {index} names a vertex that is not there")));
        }
        skipped.add("line or point", usize::from(face.corners.len() < 3));
        let colour = face.colour.or_else(|| vertices[*face.corners.first()? as usize].colour);
        soup.polygon(&face.corners, 0);
        colours.resize(soup.triangles.len(), colour.map(Colour));
    }
    soup.paint(&colours);
    Ok(Scene::of(soup, skipped))
}
