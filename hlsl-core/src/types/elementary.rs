//! Elementary functions that give the same bits on every machine.
//!
//! Rust's own call the platform's library, whose last bit varies. These use only the operations
//! that IEEE 754 defines exactly. They are good to about 14 digits, and NaN where they give up.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, LOG10_2, PI, SQRT_2};

use super::eval::power_of_two;

/// A result this near to a `float` is taken to be it, so that `log10(1000)` is not just below 3.
fn snapped(value: f64) -> f64 {
    let near = value as f32 as f64;
    if (value - near).abs() < value.abs() * power_of_two(-46) { near } else { value }
}

/// `1 + x / divisor(1) * (1 + x / divisor(2) * (…))`.
fn factorial_series(x: f64, divisor: fn(f64) -> f64) -> f64 {
    (1..20).rev().fold(1.0, |rest, n| 1.0 + x / divisor(n as f64) * rest)
}

/// `x * (1 + square / 3 + square² / 5 + …)`.
fn odd_series(x: f64, square: f64) -> f64 {
    x * (0..20).rev().fold(0.0, |rest, n| 1.0 / (2 * n + 1) as f64 + square * rest)
}

/// The sine of `x` plus so many quarter turns.
fn shifted_sine(x: f64, quarters: i64) -> f64 {
    // A quarter turn in two parts. The first has 33 bits, so its multiples here are exact.
    const HIGH: f64 = f64::from_bits(FRAC_PI_2.to_bits() >> 20 << 20);
    const LOW: f64 = 6.077100506506192e-11;
    if x.abs() > 1e6 {
        return f64::NAN;
    }
    let turns = (x / FRAC_PI_2).round_ties_even();
    let rest = if turns == 0.0 { x } else { x - turns * HIGH - turns * LOW };
    let quadrant = turns as i64 + quarters;
    let value = match quadrant & 1 {
        0 => rest * factorial_series(-rest * rest, |n| 2.0 * n * (2.0 * n + 1.0)),
        _ => factorial_series(-rest * rest, |n| 2.0 * n * (2.0 * n - 1.0)),
    };
    if quadrant & 2 == 0 { value } else { -value }
}

pub fn sin(x: f64) -> f64 {
    snapped(shifted_sine(x, 0))
}

pub fn cos(x: f64) -> f64 {
    snapped(shifted_sine(x, 1))
}

pub fn tan(x: f64) -> f64 {
    snapped(shifted_sine(x, 0) / shifted_sine(x, 1))
}

pub fn atan2(y: f64, x: f64) -> f64 {
    let halved = |t: f64| t / (1.0 + (1.0 + t * t).sqrt());
    let is_steep = y.abs() > x.abs();
    let tangent = halved(halved(if is_steep { x / y } else { y / x }.abs()));
    let angle = 4.0 * odd_series(tangent, -tangent * tangent);
    let angle = if is_steep { FRAC_PI_2 - angle } else { angle };
    if x < 0.0 { PI - angle } else { angle }.copysign(y)
}

pub fn asin(x: f64) -> f64 {
    atan2(x, ((1.0 - x) * (1.0 + x)).sqrt())
}

pub fn acos(x: f64) -> f64 {
    atan2(((1.0 - x) * (1.0 + x)).sqrt(), x)
}

pub fn exp2(x: f64) -> f64 {
    let x = x.clamp(-2000.0, 2000.0);
    let whole = x.round_ties_even();
    let (fraction, half) = (factorial_series((x - whole) * LN_2, |n| n), whole as i32 / 2);
    snapped(fraction * power_of_two(half) * power_of_two(whole as i32 - half))
}

pub fn exp(x: f64) -> f64 {
    exp2(x * LOG2_E)
}

pub fn log2(x: f64) -> f64 {
    if !x.is_normal() || x < 0.0 {
        return if x == 0.0 { f64::NEG_INFINITY } else { f64::NAN };
    }
    let exponent = (x.to_bits() >> 52) as i32 - 1023;
    let mantissa = x / power_of_two(exponent);
    let (mantissa, exponent) =
        if mantissa > SQRT_2 { (mantissa / 2.0, exponent + 1) } else { (mantissa, exponent) };
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    exponent as f64 + 2.0 * LOG2_E * odd_series(ratio, ratio * ratio)
}

pub fn log(x: f64) -> f64 {
    snapped(log2(x) * LN_2)
}

pub fn log10(x: f64) -> f64 {
    snapped(log2(x) * LOG10_2)
}

pub fn pow(x: f64, y: f64) -> f64 {
    if y.fract() != 0.0 || y.abs() > 64.0 {
        return exp2(y * log2(x));
    }
    let product = (0..y.abs() as u32).fold(1.0, |product, _| product * x);
    if y < 0.0 { 1.0 / product } else { product }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_the_platform() {
        for step in -3000..3000 {
            let (x, unit) = (step as f64 * 0.0173, step as f64 / 3000.0);
            let pairs = [
                (sin(x * 100.0), (x * 100.0).sin()),
                (cos(x), x.cos()),
                (tan(x), x.tan()),
                (asin(unit), unit.asin()),
                (acos(unit), unit.acos()),
                (atan2(x, 3.0), x.atan2(3.0)),
                (atan2(-0.5, x), (-0.5f64).atan2(x)),
                (exp(x), x.exp()),
                (exp2(x), x.exp2()),
                (log(x.abs()), x.abs().ln()),
                (log10(x.exp()), x.exp().log10()),
                (pow(x.abs(), 2.2), x.abs().powf(2.2)),
                (pow(x, -3.0), x.powf(-3.0)),
            ];
            for (index, (ours, theirs)) in pairs.into_iter().enumerate() {
                let is_near = ours == theirs || (ours - theirs).abs() < theirs.abs() * 1e-13;
                assert!(is_near, "function {index} at {x}: {ours}, not {theirs}");
            }
        }
    }

    #[test]
    fn exact_results_are_exact() {
        let results =
            [log10(1000.0), log2(8.0), pow(9.0, 0.5), pow(27.0, 1.0 / 3.0), log(exp(3.0))];
        assert_eq!(results, [3.0; 5]);
        assert_eq!([pow(3.0, 20.0), exp2(40.0)], [3486784401.0, 1099511627776.0]);
        assert_eq!([sin(0.0), cos(0.0), sin(PI / 6.0), acos(-1.0)], [0.0, 1.0, 0.5, PI]);
    }
}
