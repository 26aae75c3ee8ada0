use super::*;
use crate::shape::Scalar;

fn run(text: &str) -> Result<Scalar, ExpressionError> {
    let names = [
        ("storeys".into(), 3.0.into()),
        ("building:levels".into(), 7.0.into()),
        ("part".into(), "bay".into()),
    ];
    Expression::parse(text)?.run(&names[..])
}

#[test]
fn arithmetic_follows_the_format() {
    for (text, want) in [
        ("-2^2", -4.0),
        ("2^3^2", 512.0),
        ("2^-1", 0.5),
        ("-7 % 3", 2.0),
        ("7 % -3", -2.0),
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("90cm", 0.9),
        ("2400 MM", 2.4),
        ("8ft", 2.4384),
        ("6in", 0.1524),
        ("1.5e2", 150.0),
        ("round(-2.5)", -3.0),
        ("2 * sin(30) + cos(90) + tan(45)", 2.0),
        ("clamp(9, 0, storeys) + mix(2, 4, 0.5) + max(1, 2, 3)", 9.0),
        ("part == 'bay' && !(storeys < 3) || 1 / 0", 1.0),
        ("0 && 1 / 0", 0.0),
        (
            "choose(1, 1 / 0, 5, 7) + choose(2.9, 0, 0, 10) + choose(storeys, 100, 0, 0) + choose(-1, 0, 1000)",
            1115.0,
        ),
        ("choose(0, choose(1, 2, 3), 4) * 2", 6.0),
        ("if(storeys > 9, 1 / 0, 5)", 5.0),
        ("tag('building:levels', 1 / 0) + tag('absent', 3)", 10.0),
    ] {
        assert_eq!(run(text), Ok(want.into()), "{text}");
    }
    assert_eq!(run("'it''s'"), Ok("it's".into()));
}

#[test]
fn faults_name_their_cause() {
    for (text, words) in [
        ("storys * 3", "did you mean `storeys`"),
        ("1 / (storeys - 3)", "division by zero"),
        ("sqrt(-1)", "sqrt(-1) is not"),
        ("sqr(4)", "`sqrt`"),
        ("1,5", "with a point"),
        ("2 +", "character 4"),
        ("part - 1", "the text 'bay'"),
        ("3 furlongs", "unit"),
        ("0 < storeys < 2", "&&"),
        ("min()", "one or more"),
        (&"(".repeat(500), "levels"),
        (&"-".repeat(500), "levels"),
    ] {
        let message = run(text).unwrap_err().to_string();
        assert!(message.contains(words), "{text}: {message}");
    }
}

#[test]
fn templates_fill_in_and_keep_doubled_braces() {
    let filled = Template::parse("{{floor}} {1 + 2} {'}'}").unwrap().fill(|_, part| part.run(&[][..]));
    assert_eq!(filled.unwrap(), "{floor} 3 }");
    assert!(Template::parse("{1").is_err());
}

#[test]
fn random_text_never_panics() {
    let pieces = [
        "1", ".", "e", "(", ")", ",", "-", "^", "%", "'", "if", "choose", "tag", "random", "&&", "<", "é",
        " ", "min", "{", "}",
    ];
    let mut rng = fastrand::Rng::with_seed(7);
    let sound = (0..20_000).filter(|_| {
        let text: String = (0..rng.usize(1..8)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        Template::parse(&text).is_ok() & run(&text).is_ok()
    });
    assert!(sound.count() > 100);
}
