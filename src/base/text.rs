//! Bytes as text, and text as the bytes that it came from.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;

/// The detector is slow once it has met a letter beyond ASCII, so it is shown only this many bytes from there on.
const SAMPLE_BYTES: usize = 1 << 18;

/// Tells the detector to expect Western Europe, as the domain of a web page would.
const WESTERN_DOMAIN: &[u8] = b"fr";

/// How a file's text was encoded, which decides how it may be saved again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Charset {
    /// The letters are certain.
    #[default]
    Unicode,
    /// The letters may be wrong, but encoding them again gives the same bytes.
    CodePage(&'static Encoding),
    /// Some bytes stood for no letter, so no save could bring them back.
    Damaged(&'static Encoding),
}

/// Why text cannot be saved without changing it.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unsavable {
    #[error("it is in the code page {0}, which has no `{1}`; convert the file to UTF-8 in a text editor")]
    MissingLetter(&'static str, char),
    #[error(
        "some of its bytes are no {0} text and would be lost; convert the file to UTF-8 in a text editor"
    )]
    Damaged(&'static str),
}

/// Text with `\n` line ends and no byte order mark.
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    encoding: &'static Encoding,
    is_declared: bool,
    has_errors: bool,
}

impl<'a> Decoded<'a> {
    /// Another program's file, from anywhere in the world.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::read(bytes, detect(bytes, None))
    }

    /// A graph: of the code pages, the format promises Windows-1252.
    pub fn western(bytes: &'a [u8]) -> Self {
        Self::read(bytes, detect(bytes, Some(WESTERN_DOMAIN)))
    }

    /// For a format that names its code page within its text. Editors convert files to Unicode and back without
    /// changing that name, so it only settles which code page it is, and not whether it is one.
    pub fn unless_declared(
        self,
        bytes: &'a [u8],
        declared: impl FnOnce(&str) -> Option<&'static Encoding>,
    ) -> Self {
        match self.code_page().and_then(|_| declared(&self.text)).filter(|encoding| !is_unicode(encoding)) {
            Some(code_page) => Self { is_declared: true, ..Self::read(bytes, code_page) },
            None => self,
        }
    }

    /// A byte order mark overrules the encoding.
    fn read(bytes: &'a [u8], encoding: &'static Encoding) -> Self {
        let (mut text, encoding, has_errors) = encoding.decode(bytes);
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        Self { text, encoding, is_declared: false, has_errors }
    }

    /// The code page that it was read in, unless it is Unicode.
    pub fn code_page(&self) -> Option<&'static Encoding> {
        Some(self.encoding).filter(|encoding| !is_unicode(encoding))
    }

    /// The encoding, if it was a guess or did not fit.
    pub fn doubtful_encoding(&self) -> Option<&'static Encoding> {
        let is_guess = self.code_page().is_some() && !self.is_declared;
        (is_guess || self.has_errors).then_some(self.encoding)
    }

    /// `bytes` are those that it was decoded from.
    pub fn charset(&self, bytes: &[u8]) -> Charset {
        let Some(code_page) = self.code_page() else {
            return if self.has_errors { Charset::Damaged(self.encoding) } else { Charset::Unicode };
        };
        let (encoded, ..) = code_page.encode(&self.text);
        let in_lines = |byte: &&u8| !matches!(byte, b'\r' | b'\n');
        let is_reversible = encoded.iter().filter(in_lines).eq(bytes.iter().filter(in_lines));
        // A code page's unused bytes decode to these controls, which a graph would save as escapes.
        let has_controls = self.text.contains(|letter| ('\u{80}'..='\u{9f}').contains(&letter));
        if is_reversible && !has_controls {
            Charset::CodePage(code_page)
        } else {
            Charset::Damaged(code_page)
        }
    }
}

fn is_unicode(encoding: &'static Encoding) -> bool {
    [UTF_8, UTF_16LE, UTF_16BE].contains(&encoding)
}

fn detect(bytes: &[u8], domain: Option<&[u8]>) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(domain, Utf8Detection::Allow)
}

impl Charset {
    /// Unicode is saved as UTF-8. A code page stays as it was, so a wrong guess at it changes no byte.
    pub fn encode(self, text: &str) -> Result<Cow<'_, [u8]>, Unsavable> {
        let code_page = match self {
            Self::Unicode => return Ok(text.as_bytes().into()),
            Self::Damaged(encoding) => return Err(Unsavable::Damaged(encoding.name())),
            Self::CodePage(code_page) => code_page,
        };
        let is_missing = |letter: &char| code_page.encode(letter.encode_utf8(&mut [0; 4])).2;
        match text.chars().filter(|letter| !letter.is_ascii()).find(is_missing) {
            Some(letter) => Err(Unsavable::MissingLetter(code_page.name(), letter)),
            None => Ok(code_page.encode(text).0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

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

    #[test]
    fn a_code_page_is_saved_byte_for_byte_or_not_at_all() {
        for (text, code_page) in [
            ("Несущая стена", WINDOWS_1251),
            ("外壁・間仕切り", SHIFT_JIS),
            ("模型单位", GBK),
            ("Tür", WINDOWS_1252),
        ] {
            let (bytes, ..) = code_page.encode(text);
            let decoded = Decoded::western(&bytes);
            let charset = decoded.charset(&bytes);
            assert_eq!(charset.encode(&decoded.text).unwrap(), bytes);
        }
        let missing = Charset::CodePage(WINDOWS_1252).encode("Tür 窓");
        assert_eq!(missing, Err(Unsavable::MissingLetter("windows-1252", '窓')));
        let damaged = b"\xef\xbb\xbfa\xff";
        assert_eq!(Decoded::western(damaged).charset(damaged), Charset::Damaged(UTF_8));
    }
}
