//! Patterns that share out a length, such as `0.6 | ~3:bay* | 0.6`.

use super::program::Expression;
use crate::base::limits::{self, OverLimit};
use crate::base::words::shortened;
use crate::geometry::FLUSH;
use crate::shape::Scalar;
use smol_str::SmolStr;

pub struct Pattern(Vec<Part>);

#[derive(Clone)]
struct Part {
    size: f64,
    stretches: bool,
    repeats: bool,
    name: SmolStr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub from: f64,
    pub to: f64,
    pub name: SmolStr,
    stretches: bool,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("part {place}, `{}`, {cause}; write parts as in `0.6 | ~3:bay* | 0.6`", shortened(.text))]
pub struct PatternError {
    place: usize,
    text: String,
    cause: &'static str,
}

impl Part {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (size, name) = text.split_once(':').unwrap_or((text, ""));
        let size = size.trim();
        let name = name.trim();
        let stretches = size.starts_with('~');
        let repeats = size.ends_with('*') || name.ends_with('*');
        let size = size.strip_prefix('~').unwrap_or(size);
        let [size, name] = [size, name].map(|text| text.strip_suffix('*').unwrap_or(text).trim());
        if name.contains([':', '*', '~']) {
            return Err("has `:`, `*` or `~` in its name");
        }
        let plain = size.parse().ok().filter(|size: &f64| size.is_finite());
        match plain.map(Scalar::Number).or_else(|| Expression::constant(size)) {
            _ if size.is_empty() => Err("has no size"),
            Some(Scalar::Number(size)) if size < 0.0 => Err("has a negative size"),
            Some(Scalar::Number(size)) if size > 1e9 => Err("is too large"),
            Some(Scalar::Number(size)) if repeats && size < FLUSH => Err("repeats a size of nothing"),
            Some(Scalar::Number(size)) => Ok(Self { size, stretches, repeats, name: name.into() }),
            _ if size.contains(',') => Err("has a comma where a decimal point or a `|` belongs"),
            _ => Err("has a size that is no number (a name goes in braces, as in `~{bay}`)"),
        }
    }
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, PatternError> {
        let part = |(place, text): (usize, &str)| {
            Part::parse(text).map_err(|cause| PatternError { place, text: text.trim().to_owned(), cause })
        };
        (1..).zip(text.split('|')).map(part).collect::<Result<_, _>>().map(Self)
    }

    fn sum(&self, wanted: impl Fn(&Part) -> bool) -> f64 {
        self.0.iter().filter(|part| wanted(part)).map(|part| part.size).sum()
    }

    /// How often the starred parts repeat: as fits best, but never so that fixed sizes overflow.
    fn repeats(&self, length: f64) -> f64 {
        let room = length - self.sum(|part| !part.repeats && !part.stretches);
        let best =
            (room - self.sum(|part| !part.repeats && part.stretches) + FLUSH) / self.sum(|part| part.repeats);
        let most = (room + FLUSH) / self.sum(|part| part.repeats && !part.stretches);
        if best.is_finite() && room > 0.0 { best.round().min(most.abs().floor()).max(0.0) } else { 0.0 }
    }

    /// Spans that cover the length exactly. Fixed parts are taken in order, and one that does not fit is left out.
    /// Room that nothing takes is unnamed. It lies after the last starred part, or else where a part was left out.
    pub fn lay_out(&self, length: f64) -> Result<Vec<Span>, OverLimit> {
        let mut parts = self.0.clone();
        let mut room = length;
        let mut gap = None;
        for (index, part) in parts.iter_mut().enumerate().filter(|(_, part)| !part.stretches && !part.repeats)
        {
            if part.size > room + FLUSH {
                part.size = 0.0;
                gap = gap.or(Some(index));
            }
            room -= part.size;
        }
        let takes_room = |part: &Part| part.repeats || (part.stretches && part.size >= FLUSH);
        if let Some(gap) = gap.filter(|_| !parts.iter().any(takes_room)) {
            parts[gap] = Part { size: 1.0, stretches: true, repeats: false, name: SmolStr::default() };
        }
        Self(parts).share_out(length)
    }

    /// Shares the room of the stretching spans out anew, with a weight for each by its index.
    pub fn vary(spans: &mut [Span], weight: impl Fn(usize) -> f64) {
        let stretching = || spans.iter().enumerate().filter(|(_, span)| span.stretches);
        let room: f64 = stretching().map(|(_, span)| span.to - span.from).sum();
        let wanted: f64 = stretching().map(|(index, span)| (span.to - span.from) * weight(index)).sum();
        let end = spans.last().map_or(0.0, |last| last.to);
        let mut at = 0.0;
        for (index, span) in spans.iter_mut().enumerate() {
            let size =
                (span.to - span.from) * if span.stretches { weight(index) * room / wanted } else { 1.0 };
            span.from = at;
            at = (at + size).min(end);
            span.to = at;
        }
    }

    /// The fixed parts must fit.
    fn share_out(&self, length: f64) -> Result<Vec<Span>, OverLimit> {
        let repeats = self.repeats(length);
        let starred = self.0.iter().filter(|part| part.repeats).count();
        limits::ITEMS.check((repeats * starred as f64) as usize)?;
        let total = |stretches: bool| {
            self.sum(|part| part.stretches == stretches && !part.repeats)
                + repeats * self.sum(|part| part.stretches == stretches && part.repeats)
        };
        let room = (length - total(false)).max(0.0);
        let wanted = total(true);
        let (scale, mut spare) = if wanted >= FLUSH { (room / wanted, 0.0) } else { (0.0, room) };
        let mut spans = Vec::new();
        let mut at = 0.0;
        let mut starred_left = starred;
        let mut add = |size: f64, name: &SmolStr, stretches: bool| {
            if size >= FLUSH && at + size <= length + FLUSH && at + size / 2.0 < length {
                spans.push(Span { from: at, to: at + size, name: name.clone(), stretches });
                at += size;
            }
        };
        // Starred neighbours repeat in turn, as a window and a pier do.
        for run in self.0.chunk_by(|a, b| a.repeats && b.repeats) {
            for part in run.iter().cycle().take(run.len() * if run[0].repeats { repeats as usize } else { 1 })
            {
                add(if part.stretches { part.size * scale } else { part.size }, &part.name, part.stretches);
            }
            if run[0].repeats {
                starred_left -= run.len();
                add(
                    if starred_left == 0 { std::mem::take(&mut spare) } else { 0.0 },
                    &SmolStr::default(),
                    false,
                );
            }
        }
        match spans.last_mut() {
            Some(last) if length - at < FLUSH => last.to = length,
            _ => spans.push(Span { from: at, to: length, name: SmolStr::default(), stretches: false }),
        }
        Ok(spans)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn laid(pattern: &str, length: f64) -> String {
        let spans = Pattern::parse(pattern).unwrap().lay_out(length).unwrap();
        let told = spans
            .iter()
            .map(|span| format!("{}{}", crate::base::words::rounded(span.to - span.from, 6), span.name));
        told.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn lengths_are_shared_out_and_none_is_lost() {
        assert_eq!(laid("0.6 | ~3:bay* | 60cm", 12.0), "0.6 2.7bay 2.7bay 2.7bay 2.7bay 0.6");
        assert_eq!(laid("0.6 | ~3:bay* | 0.6", 1.4), "0.6 0.2 0.6");
        assert_eq!(laid("0.6 | ~3:bay* | 0.6", 1.0), "0.6 0.4");
        assert_eq!(laid("~1 | 2:door | ~3", 10.0), "2 2door 6");
        assert_eq!(laid("~1 | 2:door | ~3", 1.5), "0.375 1.125");
        assert_eq!(laid("0.5:a | 4:door | ~1:wall | 0.5:b", 3.0), "0.5a 2wall 0.5b");
        assert_eq!(laid("0.5:a | 4:door | ~1:bay* | 0.5:b", 3.0), "0.5a 1bay 1bay 0.5b");
        assert_eq!(laid("0.5:a | 4:door | 0.5:b", 3.0), "0.5a 2 0.5b");
        assert_eq!(laid("3*:a", 8.0), "3a 3a 2");
        assert_eq!(laid("~1 | 1:a* | ~2:b* | 0", 8.0), "1.2 1a 2.4b 1a 2.4b");
        assert_eq!(laid("~2*", 3.0), "1.5 1.5");
        assert_eq!(laid("1:a", 3.0), "1a 2");
    }

    #[test]
    fn no_span_begins_at_the_very_end() {
        let spans = Pattern::parse("0.000001*").unwrap().lay_out(1e-5).unwrap();
        assert!(spans.len() == 10 && spans.iter().all(|span| span.from < span.to));
    }

    #[test]
    fn a_bad_pattern_names_its_part_and_the_cause() {
        for (pattern, cause) in [
            ("1 || 2", "part 2, ``, has no size"),
            ("0,6", "comma"),
            ("1 | ~bay", "braces"),
            ("-1", "negative"),
            ("0*", "nothing"),
            ("nan", "no number"),
        ] {
            assert!(Pattern::parse(pattern).err().unwrap().to_string().contains(cause), "{pattern}");
        }
        assert!(Pattern::parse("0.00001*").unwrap().lay_out(1e6).is_err());
    }
}
