//! The binary data of a glTF file, and the arrays of numbers in it.

use crate::exchange::import::error::{ImportError, Result, malformed};
use crate::exchange::import::meshes::options::MeshOptions;
use base64::Engine;
use gltf::accessor::{DataType, Item, Iter};
use gltf::buffer::Source;
use gltf::{Accessor, Document};
use std::borrow::Cow;

const FORMAT: &str = "glTF";

pub struct Buffers<'a> {
    buffers: Vec<Cow<'a, [u8]>>,
    total_bytes: usize,
}

/// The file that a URI names; `None` for data, or for anything with a scheme or a host.
pub fn file_name(uri: &str) -> Option<String> {
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    (!name.contains(':') && !name.starts_with('/')).then_some(name)
}

pub fn file_names(document: &Document) -> Vec<String> {
    let named =
        |buffer: gltf::Buffer| if let Source::Uri(uri) = buffer.source() { file_name(uri) } else { None };
    document.buffers().filter_map(named).collect()
}

pub fn load_uri(uri: &str, options: &MeshOptions) -> Result<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        return base64::engine::general_purpose::STANDARD.decode(data).map_err(malformed(FORMAT));
    }
    let Some(name) = file_name(uri) else {
        return Err(ImportError::Refused(format!(
            "its buffer {uri} is no file beside it, and nothing is fetched"
        )));
    };
    (options.companion)(&name)
        .map_err(|cause| ImportError::Refused(format!("its buffer {name} cannot be read: {cause}")))
}

impl<'a> Buffers<'a> {
    /// `binary` is the second chunk of a GLB.
    pub fn load(document: &Document, binary: Option<&'a [u8]>, options: &MeshOptions) -> Result<Self> {
        let load = |buffer: gltf::Buffer| match buffer.source() {
            Source::Bin => {
                binary.map(Cow::from).ok_or_else(|| malformed(FORMAT)("its binary chunk is missing"))
            }
            Source::Uri(uri) => load_uri(uri, options).map(Cow::from),
        };
        let buffers: Vec<Cow<[u8]>> = document.buffers().map(load).collect::<Result<_>>()?;
        Ok(Self { total_bytes: buffers.iter().map(|buffer| buffer.len()).sum(), buffers })
    }

    pub fn view(&self, view: &gltf::buffer::View) -> Option<&[u8]> {
        self.buffers.get(view.buffer().index())?.get(view.offset()..)?.get(..view.length())
    }

    /// Empty if there is no accessor.
    pub fn optional<const N: usize>(&self, accessor: Option<Accessor>) -> Result<Vec<[f32; N]>>
    where
        [f32; N]: Item,
        [i8; N]: Item,
        [u8; N]: Item,
        [i16; N]: Item,
        [u16; N]: Item,
        [u32; N]: Item,
    {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        // Whole numbers stand for themselves, or else for shares of their type's range.
        let is_share = accessor.normalized();
        let scaled = |number: f32, most: f32| if is_share { (number / most).max(-1.0) } else { number };
        match accessor.data_type() {
            DataType::F32 => self.read(&accessor, |element: [f32; N]| element),
            DataType::I8 => {
                self.read(&accessor, |element: [i8; N]| element.map(|part| scaled(part.into(), 127.0)))
            }
            DataType::U8 => {
                self.read(&accessor, |element: [u8; N]| element.map(|part| scaled(part.into(), 255.0)))
            }
            DataType::I16 => {
                self.read(&accessor, |element: [i16; N]| element.map(|part| scaled(part.into(), 32767.0)))
            }
            DataType::U16 => {
                self.read(&accessor, |element: [u16; N]| element.map(|part| scaled(part.into(), 65535.0)))
            }
            DataType::U32 => self.read(&accessor, |element: [u32; N]| element.map(|part| part as f32)),
        }
    }

    pub fn indices(&self, accessor: &Accessor) -> Result<Vec<u32>> {
        match accessor.data_type() {
            DataType::U8 => self.read(accessor, |index: u8| index.into()),
            DataType::U16 => self.read(accessor, |index: u16| index.into()),
            DataType::U32 => self.read(accessor, |index: u32| index),
            _ => Err(malformed(FORMAT)(format!("accessor {} holds no indices", accessor.index()))),
        }
    }

    fn read<Stored: Item, T>(&self, accessor: &Accessor, convert: impl Fn(Stored) -> T) -> Result<Vec<T>> {
        let fault = |cause: &str| malformed(FORMAT)(format!("accessor {} {cause}", accessor.index()));
        if accessor.size() != size_of::<Stored>() {
            return Err(fault("has the wrong type for its use"));
        }
        if accessor.count() > self.total_bytes {
            return Err(fault("counts more than the buffers hold"));
        }
        if accessor.count() == 0 {
            return Ok(Vec::new());
        }
        let bytes_of = |buffer: gltf::Buffer| self.buffers.get(buffer.index()).map(|bytes| &bytes[..]);
        let elements = Iter::<Stored>::new(accessor.clone(), bytes_of);
        Ok(elements.ok_or_else(|| fault("lies outside its buffer"))?.map(convert).collect())
    }
}
