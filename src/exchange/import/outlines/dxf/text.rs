//! Any DXF file as Unicode text: from its binary form, its code page and its escapes.

use crate::base::text::Decoded;
use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS};
use std::borrow::Cow;

const BINARY_SIGNATURE: &[u8] = b"AutoCAD Binary DXF\r\n\x1a\0";

/// The first version that is always UTF-8.
const R2007: &str = "AC1021";

/// What a group code's value is.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueType {
    Text,
    Real,
    /// With its width in bytes.
    Integer(usize),
    Bytes,
}

impl ValueType {
    /// `None` for a code that the format does not define.
    pub fn of(code: i32) -> Option<Self> {
        Some(match code {
            0..=9
            | 100..=102
            | 105
            | 300..=309
            | 320..=369
            | 390..=399
            | 410..=419
            | 430..=439
            | 470..=481 => Self::Text,
            310..=319 | 1004 => Self::Bytes,
            999..=1009 => Self::Text,
            10..=59 | 110..=149 | 210..=239 | 460..=469 | 1010..=1059 => Self::Real,
            290..=299 => Self::Integer(1),
            60..=79 | 170..=179 | 270..=289 | 370..=389 | 400..=409 | 1060..=1070 => Self::Integer(2),
            90..=99 | 420..=429 | 440..=459 | 1071 => Self::Integer(4),
            160..=169 => Self::Integer(8),
            _ => return None,
        })
    }
}

/// A binary file's pairs as lines, with their strings still encoded. It stops where the file is damaged.
pub fn as_lines(bytes: &[u8]) -> Cow<'_, [u8]> {
    let Some(mut rest) = bytes.strip_prefix(BINARY_SIGNATURE) else { return bytes.into() };
    // The first code is 0, in one byte up to R12 and in two since.
    let is_wide = rest.starts_with(&[0, 0]);
    let mut lines = Vec::new();
    while let Some((code, value)) = binary_pair(&mut rest, is_wide) {
        lines.extend(code.to_string().bytes().chain([b'\n']));
        lines.extend(value.into_iter().filter(|byte| !matches!(byte, b'\r' | b'\n')).chain([b'\n']));
    }
    lines.into()
}

fn binary_pair(rest: &mut &[u8], is_wide: bool) -> Option<(i32, Vec<u8>)> {
    let integer = |rest: &mut &[u8], width: usize| {
        let unsigned =
            rest.split_off(..width)?.iter().rev().fold(0i64, |sum, &byte| sum << 8 | i64::from(byte));
        Some(unsigned << (64 - 8 * width) >> (64 - 8 * width))
    };
    let narrow = if is_wide { None } else { Some(*rest.split_off_first()?).filter(|&code| code != 255) };
    let code = narrow.map(i64::from).or_else(|| integer(rest, 2))? as i32;
    let value = match ValueType::of(code)? {
        ValueType::Text => {
            let end = rest.iter().position(|&byte| byte == 0)?;
            rest.split_off(..=end)?[..end].to_vec()
        }
        ValueType::Real => f64::from_bits(integer(rest, 8)? as u64).to_string().into(),
        ValueType::Integer(1) if !is_wide => integer(rest, 2)?.to_string().into(),
        ValueType::Integer(width) => integer(rest, width)?.to_string().into(),
        ValueType::Bytes => {
            let length = *rest.split_off_first()?;
            rest.split_off(..usize::from(length))?;
            Vec::new()
        }
    };
    Some((code, value))
}

/// Before R2007, text is in `$DWGCODEPAGE`.
pub fn decoded(lines: &[u8]) -> Decoded<'_> {
    Decoded::new(lines).unless_declared(lines, |text| {
        let variable = |name: &str| {
            text.lines()
                .map(str::trim)
                .skip_while(|line| !line.eq_ignore_ascii_case(name))
                .nth(2)
                .map(str::to_uppercase)
        };
        let page = variable("$DWGCODEPAGE")
            .filter(|_| variable("$ACADVER").is_none_or(|version| *version < *R2007))?;
        let number = page.trim_start_matches("ANSI_").trim_start_matches("DOS").parse().ok();
        number
            .and_then(codepage::to_encoding_no_replacement)
            .or_else(|| Encoding::for_label_no_replacement(page.as_bytes()))
    })
}

/// A name with its `\U+0141` and `\M+18A4F` as letters.
pub fn unescaped(name: &str) -> Cow<'_, str> {
    if !name.contains('\\') {
        return name.into();
    }
    // A letter beyond the basic plane is escaped as two surrogates.
    let mut units = Vec::new();
    let mut rest = name;
    while let Some(letter) = rest.chars().next() {
        let length = escape(rest, &mut units).unwrap_or_else(|| {
            units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
            letter.len_utf8()
        });
        rest = &rest[length..];
    }
    String::from_utf16_lossy(&units).replace(char::is_control, " ").into()
}

/// Adds the escape that the text starts with, if any, and gives its length.
fn escape(text: &str, units: &mut Vec<u16>) -> Option<usize> {
    let hexadecimal = |start: usize| u16::from_str_radix(text.get(start..start + 4)?, 16).ok();
    if text.get(..3)?.eq_ignore_ascii_case("\\U+") {
        units.push(hexadecimal(3)?);
        return Some(7);
    }
    let pages = [("\\M+1", SHIFT_JIS), ("\\M+2", BIG5), ("\\M+3", EUC_KR), ("\\M+5", GBK)];
    let (_, page) = pages.into_iter().find(|(start, _)| text.starts_with(start))?;
    units.extend(page.decode_without_bom_handling(&hexadecimal(4)?.to_be_bytes()).0.encode_utf16());
    Some(8)
}
