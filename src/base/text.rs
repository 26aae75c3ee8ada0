//! Bytes as text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;

/// The detector is slow once it has met a letter beyond ASCII, so it is shown only this many bytes from there on.
const SAMPLE_BYTES: usize = 1 << 18;

/// Text with `\n` line ends and no byte order mark.
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    encoding: &'static Encoding,
    /// The encoding was guessed, or did not fit.
    is_doubtful: bool,
}

impl<'a> Decoded<'a> {
    /// Another program's file, from anywhere in the world.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::read(bytes, guess(bytes, None), true)
    }

    /// A graph. A French domain tells the detector to expect Windows-1252, which the format promises to read.
    pub fn western(bytes: &'a [u8]) -> Self {
        Self::read(bytes, guess(bytes, Some(b"fr")), true)
    }

    /// For a format that names its code page within its text. Editors convert files to Unicode and back without
    /// changing that name, so it only settles which code page it is, and not whether it is one.
    pub fn unless_declared(
        self,
        bytes: &'a [u8],
        declared: impl FnOnce(&str) -> Option<&'static Encoding>,
    ) -> Self {
        match self.code_page().and_then(|_| declared(&self.text)) {
            Some(code_page) if !is_unicode(code_page) => Self::read(bytes, code_page, false),
            _ => self,
        }
    }

    fn read(bytes: &'a [u8], encoding: &'static Encoding, is_guess: bool) -> Self {
        let (mut text, encoding, has_errors) = encoding.decode(bytes);
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        Self { text, encoding, is_doubtful: has_errors || (is_guess && !is_unicode(encoding)) }
    }

    /// The code page that it was read in, unless it is Unicode.
    pub fn code_page(&self) -> Option<&'static Encoding> {
        (!is_unicode(self.encoding)).then_some(self.encoding)
    }

    /// The encoding, if it was a guess or did not fit.
    pub fn doubtful_encoding(&self) -> Option<&'static Encoding> {
        self.is_doubtful.then_some(self.encoding)
    }
}

fn is_unicode(encoding: &'static Encoding) -> bool {
    [UTF_8, UTF_16LE, UTF_16BE].contains(&encoding)
}

fn guess(bytes: &[u8], domain: Option<&[u8]>) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(domain, Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::WINDOWS_1252;

    #[test]
    fn text_reads_the_same_in_every_encoding() {
        let wide = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let saved: [Vec<u8>; 5] = [
            "(é)\r\n".into(),
            "\u{feff}(é)\n".into(),
            wide("\u{feff}(é)\r\n", u16::to_le_bytes),
            wide("\u{feff}(é)\r", u16::to_be_bytes),
            b"(\xe9)\n".into(),
        ];
        for bytes in saved {
            assert_eq!(Decoded::western(&bytes).text, "(é)\n");
        }
    }

    #[test]
    fn a_western_graph_keeps_its_letters_however_few_they_are() {
        let words = "„Fuß“ Tür façade Fenêtre m² 30° £ € Año Ø Ærø São più Å ½ × – l’été Œil ï ì ñ Ü";
        for word in words.split(' ') {
            let text = format!("(nodes: {{\"{word}\": ()}})");
            assert_eq!(Decoded::western(&WINDOWS_1252.encode(&text).0).text, text);
        }
    }
}
