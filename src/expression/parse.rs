//! From text to steps, by precedence climbing.

use super::error::ExpressionError;
use super::functions::{FUNCTIONS, UNITS, function_names};
use super::program::{Expression, Name, Operator, Step};
use crate::base::limits;
use crate::base::words::Unknown;
use crate::shape::Scalar;

type Parsed<T = ()> = Result<T, ExpressionError>;

/// From the loosest binding to the tightest; within a level, longer signs come first.
const LEVELS: [&[(&str, Operator)]; 4] = [
    &[("==", Operator::Equal), ("!=", Operator::Unequal)],
    &[("<=", Operator::AtMost), (">=", Operator::AtLeast), ("<", Operator::Less), (">", Operator::Greater)],
    &[("+", Operator::Add), ("-", Operator::Subtract), ("−", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Modulo)],
];

impl Expression {
    pub fn parse(text: &str) -> Parsed<Self> {
        let (expression, rest) = Self::parse_start(text, text)?;
        if rest.is_empty() { Ok(expression) } else { Err(syntax_error(text, rest, "an operator")) }
    }

    /// Parses as much of `rest`, which is the end of `text`, as is an expression.
    pub(super) fn parse_start<'a>(text: &'a str, rest: &'a str) -> Parsed<(Self, &'a str)> {
        limits::EXPRESSION_LENGTH.check(text.chars().count())?;
        let mut parser = Parser {
            text,
            rest,
            depth: 0,
            randoms: 0,
            steps: Vec::new(),
            names: Vec::new(),
            mentions: Vec::new(),
        };
        parser.either()?;
        Ok((
            Self { steps: parser.steps, names: parser.names, mentions: parser.mentions },
            parser.rest.trim_start(),
        ))
    }
}

pub fn syntax_error(text: &str, rest: &str, expected: &'static str) -> ExpressionError {
    let found = match rest.chars().next() {
        None => "the end".to_owned(),
        Some(',') => "`,` (decimals are written with a point)".to_owned(),
        Some('=') => "`=` (compare with `==`)".to_owned(),
        Some('"') => "`\"` (text goes in single quotes)".to_owned(),
        Some(other) => format!("`{}`", other.escape_debug()),
    };
    ExpressionError::Syntax { expected, column: text[..text.len() - rest.len()].chars().count() + 1, found }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
    randoms: u32,
    steps: Vec<Step>,
    names: Vec<Name>,
    mentions: Vec<(usize, usize)>,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(sign) else { return false };
        self.rest = rest;
        true
    }

    fn expect(&mut self, sign: &str, expected: &'static str) -> Parsed {
        if self.eat(sign) { Ok(()) } else { Err(syntax_error(self.text, self.rest, expected)) }
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|letter| !wanted(letter)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Takes the value on the stack as a condition, and emits one branch for each outcome.
    fn branch(
        &mut self,
        then: impl FnOnce(&mut Self) -> Parsed,
        otherwise: impl FnOnce(&mut Self) -> Parsed,
    ) -> Parsed {
        let test = self.steps.len();
        self.steps.push(Step::JumpUnless(0));
        then(self)?;
        let exit = self.steps.len();
        self.steps.push(Step::Jump(0));
        self.steps[test] = Step::JumpUnless(self.steps.len());
        otherwise(self)?;
        self.steps[exit] = Step::Jump(self.steps.len());
        Ok(())
    }

    fn emit(&mut self, steps: impl IntoIterator<Item = Step>) -> Parsed {
        self.steps.extend(steps);
        Ok(())
    }

    fn either(&mut self) -> Parsed {
        self.both()?;
        while self.eat("||") {
            self.branch(
                |this| this.emit([Step::Push(true.into())]),
                |this| this.both().and(this.emit([Step::Not, Step::Not])),
            )?;
        }
        Ok(())
    }

    fn both(&mut self) -> Parsed {
        self.binary(0)?;
        while self.eat("&&") {
            self.branch(
                |this| this.binary(0).and(this.emit([Step::Not, Step::Not])),
                |this| this.emit([Step::Push(false.into())]),
            )?;
        }
        Ok(())
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        self.binary(level + 1)?;
        let mut count = 0;
        while let Some(&(_, operator)) = operators.iter().find(|(sign, _)| self.eat(sign)) {
            // `0 < x < 5` would compare a truth with 5, and always hold.
            if level == 1 && count > 0 {
                return Err(syntax_error(self.text, self.rest.trim_start(), "`&&` between two comparisons"));
            }
            self.binary(level + 1)?;
            self.steps.push(Step::Binary(operator));
            count += 1;
        }
        Ok(())
    }

    /// Every kind of nesting passes through here, so this bounds the recursion.
    fn unary(&mut self) -> Parsed {
        self.depth += 1;
        limits::NESTING.check(self.depth)?;
        if self.eat("-") || self.eat("−") {
            self.unary()?;
            self.steps.push(Step::Negate);
        } else if self.eat("!") {
            self.unary()?;
            self.steps.push(Step::Not);
        } else if self.eat("+") {
            self.unary()?;
        } else {
            self.atom()?;
            if self.eat("^") {
                self.unary()?;
                self.steps.push(Step::Binary(Operator::Power));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn atom(&mut self) -> Parsed {
        if self.eat("(") {
            self.either()?;
            return self.expect(")", "`)`");
        }
        let start = self.text.len() - self.rest.len();
        let value = match self.rest.chars().next() {
            Some('\'') => self.quoted()?.as_str().into(),
            Some('0'..='9' | '.') => self.number()?.into(),
            Some(letter) if letter.is_alphabetic() || letter == '_' => match self.word() {
                word if self.eat("(") => return self.call(word),
                "pi" => Scalar::Number(std::f64::consts::PI),
                "true" => true.into(),
                "false" => false.into(),
                word => {
                    let name = self.name(word, false);
                    self.mentions.push((start, name));
                    return self.emit([Step::Read(name)]);
                }
            },
            _ => return Err(syntax_error(self.text, self.rest, "a number, a name or `(`")),
        };
        self.emit([Step::Push(value)])
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|letter| letter.is_alphanumeric() || letter == '_')
    }

    fn name(&mut self, text: &str, tag_only: bool) -> usize {
        let name = Name { text: text.into(), tag_only };
        self.names.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.names.push(name);
            self.names.len() - 1
        })
    }

    /// Text in single quotes, in which two quotes stand for one.
    fn quoted(&mut self) -> Parsed<String> {
        self.expect("'", "a name in single quotes")?;
        let mut text = String::new();
        loop {
            text += self.take_while(|letter| letter != '\'');
            self.expect("'", "a closing `'`")?;
            let Some(rest) = self.rest.strip_prefix('\'') else { return Ok(text) };
            self.rest = rest;
            text.push('\'');
        }
    }

    fn number(&mut self) -> Parsed<f64> {
        let start = self.rest;
        self.take_while(|letter| letter.is_ascii_digit() || letter == '.');
        if let Some(exponent) = self.rest.strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits.starts_with(|letter: char| letter.is_ascii_digit()) {
                self.rest = digits.trim_start_matches(|letter: char| letter.is_ascii_digit());
            }
        }
        let digits = &start[..start.len() - self.rest.len()];
        let number: f64 = digits.parse().map_err(|_| syntax_error(self.text, start, "a number"))?;
        self.rest = self.rest.trim_start();
        let scaled = match self.word() {
            "" => number,
            unit => match UNITS.iter().find(|known| known.0.eq_ignore_ascii_case(unit)) {
                Some((_, times, over)) => number * times / over,
                None => return Err(Unknown::new("unit", unit, UNITS.map(|known| known.0)).into()),
            },
        };
        if scaled.is_finite() { Ok(scaled) } else { Err(ExpressionError::NotFinite(digits.to_owned())) }
    }

    fn arguments(&mut self) -> Parsed<usize> {
        let mut count = 0;
        while !self.eat(")") {
            if count > 0 {
                self.expect(",", "`,` or `)`")?;
            }
            self.either()?;
            count += 1;
        }
        Ok(count)
    }

    fn search(&mut self, operator: Operator, name: &'static str) -> Parsed {
        match self.arguments()? {
            2 => self.emit([Step::Binary(operator)]),
            _ => Err(ExpressionError::Arguments(name, "a text and a part of it")),
        }
    }

    /// The arguments of `choose`. Only the chosen one is worked out.
    fn choice(&mut self) -> Parsed {
        self.either()?;
        let test = self.steps.len();
        self.steps.push(Step::Choose(Box::default()));
        let mut starts = vec![self.steps.len()];
        while self.eat(",") {
            self.either()?;
            self.steps.push(Step::Jump(0));
            starts.push(self.steps.len());
        }
        self.expect(")", "`,` or `)`")?;
        if starts.len() == 1 {
            return Err(ExpressionError::Arguments("choose", "a number, and the values to choose from"));
        }
        for &end in &starts[1..] {
            self.steps[end - 1] = Step::Jump(self.steps.len());
        }
        self.steps[test] = Step::Choose(starts.into());
        Ok(())
    }

    fn call(&mut self, word: &str) -> Parsed {
        match word.to_ascii_lowercase().as_str() {
            "if" => {
                let argument = |this: &mut Self| {
                    this.expect(",", "`,`, as in if(condition, a, b),").and_then(|()| this.either())
                };
                self.either()?;
                self.branch(argument, argument)?;
                self.expect(")", "`)`")
            }
            "choose" => self.choice(),
            "tag" => {
                let text = self.quoted()?;
                let name = self.name(&text, true);
                let read = self.steps.len();
                self.steps.push(Step::Read(name));
                if self.eat(",") {
                    self.either()?;
                    self.steps[read] = Step::ReadOr(name, self.steps.len());
                }
                self.expect(")", "`)`")
            }
            "random" => {
                let place = self.randoms;
                self.randoms += 1;
                match self.arguments()? {
                    count @ (2 | 3) => self.emit([Step::Random(place, count == 3)]),
                    _ => Err(ExpressionError::Arguments("random", "a low, a high and perhaps a seed")),
                }
            }
            "nonzero" => match self.arguments()? {
                1 => self.emit([Step::NonZero]),
                _ => Err(ExpressionError::Arguments("nonzero", "one number")),
            },
            "contains" => self.search(Operator::Contains, "contains"),
            "starts_with" => self.search(Operator::StartsWith, "starts_with"),
            name => {
                let function = FUNCTIONS.iter().find(|function| function.name == name);
                let function = function.ok_or_else(|| Unknown::new("function", word, function_names()))?;
                match self.arguments()? {
                    count if function.counts.contains(&count) => self.emit([Step::Call(function, count)]),
                    _ => Err(ExpressionError::Arguments(function.name, function.takes)),
                }
            }
        }
    }
}

/// A text as an expression that gives it.
#[cfg(feature = "editor")]
pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
