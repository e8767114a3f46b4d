//! What the spellings of numbers and strings stand for.

use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Number {
    Integer {
        value: u64,
        decimal: bool,
        unsigned: bool,
        /// How many `l` its suffix has.
        longs: u8,
    },
    Float(f64, FloatSuffix),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum FloatSuffix {
    None,
    Half,
    Float,
    Double,
}

/// A number, and the swizzles that the preprocessor took as part of it, as in `1.0.xxx.y`.
pub fn number(text: &str) -> Result<(Number, &str), String> {
    let bytes = text.as_bytes();
    let mut end = text.len();
    let mut at = end;
    while at > 0 {
        at -= 1;
        match bytes[at] {
            b'x' | b'y' | b'z' | b'w' | b'r' | b'g' | b'b' | b'a' => {}
            b'.' if at + 1 < end => end = at,
            _ => break,
        }
    }
    let (text, swizzle) =
        if end < bytes.len() { (&text[..end], &text[end + 1..]) } else { (text, "") };
    let number = match text.as_bytes() {
        [b'0', b'x' | b'X', ..]
            if text.as_bytes().contains(&b'p') || text.as_bytes().contains(&b'P') =>
        {
            float(text)
        }
        [b'0', b'x' | b'X', ..] => integer(&text[2..], 16),
        [b'0', b'b' | b'B', ..] => integer(&text[2..], 2),
        bytes if is_float(bytes) => float(text),
        [b'0', b'0'..=b'9', ..] => integer(text, 8),
        _ => integer(text, 10),
    };
    match number {
        Ok(number) => Ok((number, swizzle)),
        Err(problem) => Err(format!("the number `{text}` {problem}")),
    }
}

fn is_float(mut rest: &[u8]) -> bool {
    while let [first, later @ ..] = rest {
        if matches!(*first | 0x20, b'.' | b'e' | b'f' | b'h') {
            return true;
        }
        rest = later;
    }
    false
}

/// Without the letters at its end that `is_suffix` accepts in lower case.
fn without_suffix(text: &str, is_suffix: fn(u8) -> bool) -> &str {
    let mut digits = text.as_bytes();
    while let [earlier @ .., last] = digits
        && is_suffix(*last | 0x20)
    {
        digits = earlier;
    }
    if digits.len() < text.len() { &text[..digits.len()] } else { text }
}

fn integer(text: &str, radix: u32) -> Result<Number, &'static str> {
    let digits = without_suffix(text, |letter| matches!(letter, b'u' | b'l'));
    let (unsigned, longs) = match text.as_bytes()[digits.len()..] {
        [] => (false, 0),
        [b'u' | b'U'] => (true, 0),
        [b'l' | b'L'] => (false, 1),
        [b'l' | b'L', b'l' | b'L'] => (false, 2),
        [b'u' | b'U', b'l' | b'L'] | [b'l' | b'L', b'u' | b'U'] => (true, 1),
        [b'u' | b'U', b'l' | b'L', b'l' | b'L'] | [b'l' | b'L', b'l' | b'L', b'u' | b'U'] => {
            (true, 2)
        }
        _ => return Err("has an unknown suffix"),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(Number::Integer { value, decimal: radix == 10, unsigned, longs }),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
            Err("does not fit in 64 bits")
        }
        Err(_) => Err("has an invalid digit or suffix"),
    }
}

fn float(text: &str) -> Result<Number, &'static str> {
    if let [b'1', b'.', b'#', b'I', b'N', b'F', ..] = text.as_bytes() {
        return Ok(Number::Float(f64::INFINITY, FloatSuffix::None));
    }
    let digits = without_suffix(text, |letter| matches!(letter, b'f' | b'h' | b'l'));
    let suffix = match text.as_bytes()[digits.len()..] {
        [] => FloatSuffix::None,
        [b'f' | b'F'] => FloatSuffix::Float,
        [b'h' | b'H'] | [b'h' | b'H', b'f' | b'F'] => FloatSuffix::Half,
        [b'l' | b'L'] | [b'l' | b'L', b'f' | b'F'] => FloatSuffix::Double,
        _ => return Err("has an unknown suffix"),
    };
    // Through `f64`, a `float` would be rounded twice.
    let value = match (digits.as_bytes(), suffix) {
        ([b'0', b'x' | b'X', ..], _) => hexadecimal_float(&digits[2..]),
        (_, FloatSuffix::Float) => digits.parse::<f32>().ok().map(f64::from),
        _ => digits.parse::<f64>().ok(),
    };
    value.map(|value| Number::Float(value, suffix)).ok_or("has an invalid digit or suffix")
}

/// The `1.8p-3` of `0x1.8p-3`.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = exponent.parse::<i16>().ok()? as i32 - 4 * fraction.len().min(1024) as i32;
    // In two steps, since the whole power of two may be out of range where the product is not.
    let power = |exponent: i32| f64::from_bits(((exponent.clamp(-1022, 1023) + 1023) as u64) << 52);
    Some(digits as f64 * power(exponent / 2) * power(exponent - exponent / 2))
}

/// The text of a string or character, without its quotes and escapes.
pub fn unquote(spelling: &str) -> Cow<'_, str> {
    let mut rest = spelling.chars();
    let quote = rest.next().unwrap_or('"');
    let inner = rest.as_str().strip_suffix(quote).unwrap_or(rest.as_str());
    if !inner.contains('\\') {
        return Cow::Borrowed(inner);
    }
    let mut rest = inner.chars().peekable();
    let mut text = String::new();
    while let Some(mut character) = rest.next() {
        if character == '\\' {
            let (radix, most) = if rest.next_if_eq(&'x').is_some() { (16, 2) } else { (8, 3) };
            let digits =
                std::iter::from_fn(|| rest.next_if(|c| c.is_digit(radix))?.to_digit(radix));
            character = match digits.take(most).reduce(|code, digit| code * radix + digit) {
                Some(code) => char::from(code as u8),
                None => rest.next().map_or('\\', escaped),
            };
        }
        text.push(character);
    }
    Cow::Owned(text)
}

fn escaped(letter: char) -> char {
    match letter {
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0C',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0B',
        other => other,
    }
}
