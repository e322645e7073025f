//! Numbers and names as people read them.

use indicatif::{DecimalBytes, HumanCount};

/// `text` with each character that could steer a terminal or reorder a line spelled as `\xNN` bytes.
pub fn terminal_safe(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(c.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("\\x{byte:02x}")));
        } else {
            safe.push(c);
        }
    }
    safe
}

/// `value` to about four significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    if value == 0.0 || !value.is_finite() {
        return value.abs().to_string();
    }
    match value.abs().log10().floor() as i32 {
        ..-4 | 7.. => format!("{value:.2e}"),
        3.. => format!("{value:.0}"),
        magnitude => {
            let text = format!("{value:.*}", (3 - magnitude) as usize);
            text.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
    }
}

/// A box's size, as in `20 × 10 × 2.5`.
pub fn extents(extents: [f64; 3]) -> String {
    extents.map(number).join(" × ")
}

/// So many of a `noun` whose plural adds an s, as in `1,200 models`.
pub fn count(n: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(n), if n == 1 { "" } else { "s" })
}

/// A size on disk, as in `1.50 MB`.
pub fn bytes(n: u64) -> String {
    DecimalBytes(n).to_string()
}

/// Vertices hold seven digits, and more would only show their rounding.
pub fn significant(value: f64) -> f64 {
    format!("{value:.6e}").parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_cannot_reach_the_terminal() {
        assert_eq!(terminal_safe("é\x1b[2J\n\u{202e}"), r"é\x1b[2J\x0a\xe2\x80\xae");
    }

    #[test]
    fn numbers_keep_four_digits() {
        let values = [0.0, 100.0, 25.4, 1234.56, 0.001_234_56, 999.99, 1e-9, 1.5e9];
        let expected = ["0", "100", "25.4", "1235", "0.001235", "1000", "1.00e-9", "1.50e9"];
        assert_eq!(values.map(number), expected);
    }
}
