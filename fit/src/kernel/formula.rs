//! Kernel expressions as text, such as `se*periodic + rq`.

use crate::error::{Error, Result, ensure};
use crate::limits::{MAX_DEPTH, MAX_KERNELS};
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    SquaredExponential,
    Matern12,
    Matern32,
    Matern52,
    RationalQuadratic,
    /// A periodic kernel, with the user's guess at the period if there is one.
    Periodic(Option<f64>),
    Linear,
    Constant,
}

pub(super) const NAMES: [(&str, Base); 8] = [
    ("se", Base::SquaredExponential),
    ("matern12", Base::Matern12),
    ("matern32", Base::Matern32),
    ("matern52", Base::Matern52),
    ("rq", Base::RationalQuadratic),
    ("periodic", Base::Periodic(None)),
    ("linear", Base::Linear),
    ("constant", Base::Constant),
];

/// A kernel expression such as `se*periodic + rq`, from [`str::parse`]: a sum of products.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula(pub(super) Vec<Vec<Factor>>);

#[derive(Clone, Debug, PartialEq)]
pub enum Factor {
    Base(Base),
    /// A sum of at least two products, in parentheses.
    Sum(Formula),
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parser = Parser { text, rest: text.trim_start(), kernels: 0 };
        let formula = parser.sum(0)?;
        if parser.rest.is_empty() { Ok(formula) } else { Err(parser.expected("+ or *")) }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    kernels: usize,
}

impl Parser<'_> {
    fn sum(&mut self, depth: usize) -> Result<Formula> {
        ensure(depth <= MAX_DEPTH, Error::NestedTooDeeply)?;
        let mut products = Vec::new();
        loop {
            let mut factors = self.factors(depth)?;
            while self.eat("*") {
                factors.extend(self.factors(depth)?);
            }
            match factors.as_mut_slice() {
                [Factor::Sum(inner)] => products.append(&mut inner.0),
                _ => products.push(factors),
            }
            if !self.eat("+") {
                return Ok(Formula(products));
            }
        }
    }

    /// Parses one factor, or all the factors of a product in parentheses.
    fn factors(&mut self, depth: usize) -> Result<Vec<Factor>> {
        if !self.eat("(") {
            return Ok(vec![Factor::Base(self.base()?)]);
        }
        let mut inner = self.sum(depth + 1)?;
        self.close()?;
        Ok(if inner.0.len() == 1 { inner.0.remove(0) } else { vec![Factor::Sum(inner)] })
    }

    fn base(&mut self) -> Result<Base> {
        let word = self.rest.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let Some((_, base)) = NAMES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word))
        else {
            return Err(
                self.expected(&format!("one of {}", NAMES.map(|(name, _)| name).join(", ")))
            );
        };
        self.eat(word);
        self.kernels += 1;
        ensure(self.kernels <= MAX_KERNELS, Error::TooManyKernels)?;
        if base != Base::Periodic(None) || !self.eat("(") {
            return Ok(base);
        }
        let number = self.rest.split(')').next().unwrap_or_default();
        let period =
            number.trim().parse().ok().filter(|period: &f64| period.is_normal() && *period > 0.0);
        let period = period.ok_or_else(|| self.expected("a positive period"))?;
        self.eat(number);
        self.close()?;
        Ok(Base::Periodic(Some(period)))
    }

    fn close(&mut self) -> Result<()> {
        if self.eat(")") { Ok(()) } else { Err(self.expected("a closing parenthesis")) }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expected(&self, what: &str) -> Error {
        let position = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        Error::Syntax { expected: what.into(), position, found: self.rest.into() }
    }
}

impl Base {
    pub fn name(self) -> &'static str {
        let bare = if let Self::Periodic(_) = self { Self::Periodic(None) } else { self };
        NAMES.into_iter().find(|&(_, base)| base == bare).map_or("", |(name, _)| name)
    }
}

impl Display for Base {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Periodic(Some(period)) => write!(f, "periodic({period})"),
            _ => f.write_str(self.name()),
        }
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let factor = |factor: &Factor| match factor {
            Factor::Base(base) => base.to_string(),
            Factor::Sum(sum) => format!("({sum})"),
        };
        let product =
            |factors: &Vec<Factor>| factors.iter().map(factor).collect::<Vec<_>>().join("*");
        f.write_str(&self.0.iter().map(product).collect::<Vec<_>>().join(" + "))
    }
}

impl Formula {
    /// Returns whether the formula holds a periodic kernel.
    pub(crate) fn has_a_cycle(&self) -> bool {
        self.0.iter().flatten().any(|factor| match factor {
            Factor::Base(base) => matches!(base, Base::Periodic(_)),
            Factor::Sum(inner) => inner.has_a_cycle(),
        })
    }
}
