//! Escaping for the formats that are XML.

/// Text for an XML attribute. What XML cannot hold at all is replaced.
pub fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '&' | '<' | '>' | '"' | '\'' | '\t' | '\n' | '\r' => format!("&#{};", u32::from(letter)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => "\u{fffd}".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(letter).collect()
}
