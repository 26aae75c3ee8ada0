//! Why a picture cannot be read.

use crate::base::limits::OverLimit;
use image::ImageError;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PictureError {
    #[error("it is no PNG or JPEG picture")]
    Unknown,
    #[error("the picture is cut off or damaged: {0}")]
    Damaged(String),
    #[error("its colour profile cannot be applied ({0}); save it in sRGB")]
    Profile(String),
    #[error("the picture is {0} by {1} pixels, {2}")]
    TooLarge(u32, u32, OverLimit),
}

impl From<ImageError> for PictureError {
    fn from(cause: ImageError) -> Self {
        Self::Damaged(cause.to_string().trim().replace('\n', " "))
    }
}
