//! The hierarchy. It is read here because the `gltf` crate rounds places to `f32`, which is half a metre on a map.

use super::buffers::Buffers;
use crate::exchange::import::error::{Result, malformed};
use glam::{DAffine3, DMat4, DQuat, DVec3};
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub mesh: Option<usize>,
    pub children: Vec<usize>,
    /// Of its mesh's morph targets.
    pub weights: Option<Vec<f32>>,
    matrix: Option<Box<[f64; 16]>>,
    translation: [f64; 3],
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
    extensions: Extensions,
}

#[derive(Default, Deserialize)]
struct Extensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    visibility: Option<Visibility>,
    #[serde(rename = "KHR_lights_punctual")]
    light: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Instancing {
    attributes: InstanceAccessors,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct InstanceAccessors {
    translation: Option<usize>,
    rotation: Option<usize>,
    scale: Option<usize>,
}

#[derive(Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

fn composed(translation: [f64; 3], rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    // Files round their quaternions, and one that is not of unit length would scale.
    let rotation = rotation.and_then(|rotation| glam::DVec4::from(rotation).try_normalize());
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        translation.into(),
    )
}

impl Node {
    pub fn matrix(&self) -> DAffine3 {
        match &self.matrix {
            Some(columns) => DAffine3::from_mat4(DMat4::from_cols_array(columns)),
            None => composed(self.translation, self.rotation, self.scale),
        }
    }

    pub fn is_visible(&self) -> bool {
        self.extensions.visibility.as_ref().and_then(|visibility| visibility.visible).unwrap_or(true)
    }

    pub fn has_light(&self) -> bool {
        self.extensions.light.is_some()
    }

    /// Where each copy of its mesh stands within the node.
    pub fn copies(&self, document: &gltf::Document, buffers: &Buffers) -> Result<Vec<DAffine3>> {
        let Some(Instancing { attributes }) = &self.extensions.instancing else {
            return Ok(vec![DAffine3::IDENTITY]);
        };
        let accessor = |index: Option<usize>| {
            let found =
                |index| document.accessors().nth(index).ok_or(format!("there is no accessor {index}"));
            index.map(found).transpose().map_err(malformed("glTF"))
        };
        let translations = buffers.optional::<3>(accessor(attributes.translation)?)?;
        let rotations = buffers.optional::<4>(accessor(attributes.rotation)?)?;
        let scales = buffers.optional::<3>(accessor(attributes.scale)?)?;
        let copy = |index: usize| {
            composed(
                translations.get(index).copied().unwrap_or_default().map(f64::from),
                rotations.get(index).map(|rotation| rotation.map(f64::from)),
                scales.get(index).map(|scale| scale.map(f64::from)),
            )
        };
        Ok((0..translations.len().max(rotations.len()).max(scales.len()).max(1)).map(copy).collect())
    }
}
