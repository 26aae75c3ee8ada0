//! PLY, text or binary, with the colours of its faces or vertices.

use super::soup::{Batch, MeshOptions, Scene, Soup};
use super::{Result, Skipped, guarded, malformed, with_points};
use crate::base::files;
use crate::geometry::Vertex;
use crate::shape::{Colour, Material};
use glam::{DVec3, Vec2, Vec3};
use indexmap::IndexSet;
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};
use smallvec::SmallVec;

const FORMAT: &str = "PLY";
/// A scan has a colour for every vertex, which no list of materials could hold.
const MOST_COLOURS: usize = 256;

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
        let is_share = matches!(property, Property::Float(_) | Property::Double(_));
        let number = read!(Char ListChar, UChar ListUChar, Short ListShort, UShort ListUShort, Int ListInt, UInt ListUInt, Float ListFloat, Double ListDouble);
        let among = |names: &[&str]| names.iter().position(|known| *known == name);
        if let Some(axis) = among(&["x", "y", "z"]) {
            self.point[axis] = number;
        } else if let Some(axis) = among(&["nx", "ny", "nz"]) {
            self.normal[axis] = number as f32;
        } else if let Some(axis) = among(&["s", "t", "u", "v", "texture_u", "texture_v"]) {
            self.uv[axis % 2] = number as f32;
        } else if let Some(channel) = among(&["red", "green", "blue"]) {
            self.colour.get_or_insert_default()[channel] =
                if is_share { number * 255.0 } else { number }.round() as u8;
        }
        PropertyAccessResult::Set
    }
}

/// The file with its header in lower case, and a text body as plain as the crate wants it.
fn tidied(bytes: &[u8], decimal_comma: bool) -> Result<Vec<u8>> {
    const END: &[u8] = b"end_header";
    let end = bytes.windows(END.len()).take(1 << 20).position(|word| word.eq_ignore_ascii_case(END));
    let body = end.and_then(|end| Some(end + bytes[end..].iter().position(|&byte| byte == b'\n')? + 1));
    let is_binary = body
        .is_some_and(|body| String::from_utf8_lossy(&bytes[..body]).to_lowercase().contains("format binary"));
    let (text, rest) = bytes.split_at(body.filter(|_| is_binary).unwrap_or(bytes.len()));
    let mut tidy = Vec::with_capacity(bytes.len());
    for (number, line) in
        (1..).zip(files::decode(text).map_err(malformed(FORMAT))?.to_lowercase().lines().map(str::trim))
    {
        if !["comment", "obj_info"].iter().any(|keyword| line.starts_with(keyword)) && !line.is_empty() {
            tidy.extend(with_points(line, number, decimal_comma)?.bytes().chain([b'\n']));
        }
    }
    tidy.extend(rest);
    Ok(tidy)
}

pub fn read(bytes: &[u8], options: &MeshOptions) -> Result<Scene> {
    let tidy = tidied(bytes, options.decimal_comma)?;
    // The crate would make every element that the header promises, even from no bytes at all.
    let header = Parser::<Element>::new().read_ply_header(&mut &tidy[..]).map_err(malformed(FORMAT))?;
    if header.elements.values().any(|element| element.count > tidy.len()) {
        return Err(malformed(FORMAT)("its header counts more than the file holds"));
    }
    let mut file =
        guarded(FORMAT, || Parser::<Element>::new().read_ply(&mut &tidy[..]).map_err(malformed(FORMAT)))?;
    drop(tidy);
    let [vertices, faces] =
        ["vertex", "face"].map(|name| file.payload.get_mut(name).map(std::mem::take).unwrap_or_default());
    let (mut soup, mut skipped, mut colours) = (Soup::default(), Skipped::default(), IndexSet::new());
    file.payload
        .iter()
        .for_each(|(name, elements)| skipped.add(&format!("`{name}` element"), elements.len()));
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
        soup.polygon(&face.corners, colours.insert_full(colour).0 as u32);
    }
    if colours.len() > MOST_COLOURS {
        skipped.add("colour", colours.drain(..).len());
        soup.batch_of.clear();
    }
    let batch = |colour: Option<[u8; 3]>| Batch {
        material: colour.map(|colour| Material { colour: Colour(colour), ..Material::default() }),
        ..Batch::default()
    };
    soup.batches = colours.into_iter().map(batch).collect();
    Ok(Scene::of(soup, skipped))
}
