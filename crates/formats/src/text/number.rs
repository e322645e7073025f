//! Decimal numbers, eight digits at a time.
//!
//! Digits are found and summed within one 64-bit word, with no branch on their count (Lemire,
//! "Number parsing at a gigabyte per second", 2021). A float is its digits times a power of ten,
//! which may be off by two units in the last place of an `f64`; meshes keep far fewer.

const ONES: u64 = u64::from_le_bytes([1; 8]);

const POWERS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

const FLOAT_POWERS: [f64; 40] = {
    let (mut powers, mut i) = ([1.0; 40], 1);
    while i < powers.len() {
        powers[i] = powers[i - 1] * 10.0;
        i += 1;
    }
    powers
};

/// The value and count of the digits at the start of `bytes`.
#[inline(always)]
pub(super) fn leading_digits(bytes: &[u8; 8]) -> (u64, usize) {
    let digits = u64::from_le_bytes(*bytes) ^ (ONES * 0x30);
    // A carry only spoils bytes after the first that is no digit.
    let others = (digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80);
    let count = others.trailing_zeros() / 8;
    let digits = digits.unbounded_shl(64 - 8 * count);
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32, count as usize)
}

/// The value and length of the digits at the start of `text`, if there are from 1 to 18.
#[inline(always)]
pub(super) fn unsigned(text: &[u8]) -> Option<(u64, usize)> {
    match text.first_chunk().map(leading_digits) {
        Some(found @ (_, 1..8)) => Some(found),
        _ => long_unsigned(text),
    }
}

fn long_unsigned(text: &[u8]) -> Option<(u64, usize)> {
    let length = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let value =
        || text[..length].iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
    (1..=18).contains(&length).then(|| (value(), length))
}

/// The value and length of an ordinary number at the start of `text`, and the byte after it.
///
/// It declines rare spellings, and numbers near the end of the text.
#[inline(always)]
pub(crate) fn plain_float(text: &[u8]) -> Option<(f64, usize, u8)> {
    let window: &[u8; 48] = text.first_chunk()?;
    let digits_at = |at: usize| window[at..].first_chunk().map(leading_digits);
    let is_negative = window[0] == b'-';
    let mut at = usize::from(is_negative);

    let (mut mantissa, whole) = match window[at..] {
        [digit @ b'0'..=b'9', b'.', ..] => (u64::from(digit - b'0'), 1),
        _ => digits_at(at).filter(|(_, count)| (1..8).contains(count))?,
    };
    at += whole;
    let mut decimals = 0;
    if window[at] == b'.' {
        at += 1;
        for block in 0..3 {
            let (value, count) = digits_at(at)?;
            at += count;
            // Digits past the nineteenth would overflow, and are far below what is kept.
            if decimals == 8 * block
                && (block == 0 || mantissa < POWERS[8 - count] * 100_000_000_000)
            {
                mantissa = mantissa * POWERS[count] + value;
                decimals += count;
            }
            if count < 8 {
                break;
            }
        }
    }

    let mut exponent = -(decimals as i64);
    if window[at] | 0x20 == b'e' {
        let sign = window[at + 1];
        at += 1 + usize::from(sign == b'-' || sign == b'+');
        let (value, count) = digits_at(at).filter(|(_, count)| (1..4).contains(count))?;
        at += count;
        exponent += if sign == b'-' { -(value as i64) } else { value as i64 };
    }
    Some((scaled(mantissa as f64, exponent, is_negative)?, at, window[at]))
}

/// `mantissa` times ten to the `exponent`, unless that is far from 1.
#[inline(always)]
pub(super) fn scaled(mantissa: f64, exponent: i64, is_negative: bool) -> Option<f64> {
    let power = *FLOAT_POWERS.get(exponent.unsigned_abs() as usize)?;
    let size = if exponent <= 0 { mantissa / power } else { mantissa * power };
    Some(f64::from_bits(size.to_bits() | u64::from(is_negative) << 63))
}

/// The value and length of the word at the start of `text`, in any spelling that programs write.
#[inline(never)]
pub(super) fn any_float(text: &[u8]) -> Option<(f64, usize)> {
    let is_end = |byte: &u8| *byte <= b' ' || *byte == b'\\';
    let mut word = &text[..text.iter().position(is_end).unwrap_or(text.len())];
    if let Some(at) = word.iter().position(|&byte| byte == b'#') {
        // Microsoft's C library writes `1.#QNAN`, `-1.#IND` and `1.#INF`.
        if word[..at].ends_with(b"1.") && matches!(word.get(at + 1), Some(b'I' | b'Q' | b'S')) {
            return Some((f64::NAN, word.len()));
        }
        word = &word[..at];
    }
    // A comma before a blank parts two numbers.
    let (length, word) = (word.len(), word.strip_suffix(b",").unwrap_or(word));
    let mut padded = [b' '; 64];
    let spelling = padded.get_mut(..word.len()).map(|start| {
        start.copy_from_slice(word);
        // A decimal comma, and Fortran's exponent.
        start.iter_mut().for_each(|byte| match byte {
            b',' => *byte = b'.',
            b'd' | b'D' => *byte = b'e',
            _ => {}
        });
    });
    // The same digits must give the same value wherever they stand, or vertices would not weld.
    if let Some((value, taken, _)) = spelling.and_then(|()| plain_float(&padded))
        && taken == word.len()
    {
        return Some((value, length));
    }
    let spelling = str::from_utf8(spelling.map_or(word, |()| &padded[..word.len()])).ok()?;
    let without_payload = spelling.split_once('(').map_or(spelling, |(nan, _)| nan);
    Some((without_payload.parse().ok()?, length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_agree_with_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let value = (random.f64() - 0.5) * 10f64.powi(random.i32(-12..12));
            let digits = random.usize(..26);
            for text in [
                format!("{value:.digits$}"),
                format!("{value:+.digits$e}"),
                format!("{value:.digits$E}"),
            ] {
                let exact: f64 = text.parse().unwrap();
                let (found, length) = any_float(text.as_bytes()).unwrap();
                assert_eq!(length, text.len());
                assert!((found - exact).abs() <= exact.abs() * 1e-11, "{text} gave {found}");
            }
        }
    }

    #[test]
    fn whole_numbers_of_every_length_are_read() {
        for length in 1..=18 {
            let digits = &"918273645546372819"[..length];
            let text = format!("{digits}/7 trailing");
            assert_eq!(unsigned(text.as_bytes()), Some((digits.parse().unwrap(), length)));
        }
        assert_eq!(unsigned(b"x2345678 "), None);
    }
}
