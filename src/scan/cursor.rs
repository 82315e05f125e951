//! Reading fixed shapes such as headers and times from left to right.

/// The unread part of some bytes. A failed step may have consumed some, so alternatives work on a copy.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn new(bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self { rest: bytes.as_ref() }
    }

    #[inline]
    pub fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    /// Consumes `literal` if it comes next.
    #[inline(always)]
    pub fn eat(&mut self, literal: &str) -> bool {
        self.rest.strip_prefix(literal.as_bytes()).map(|rest| self.rest = rest).is_some()
    }

    #[inline(always)]
    pub fn expect(&mut self, literal: &str) -> Option<()> {
        self.eat(literal).then_some(())
    }

    /// Runs `step`, and consumes nothing if it fails.
    #[inline]
    pub fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        let result = step(&mut copy)?;
        *self = copy;
        Some(result)
    }

    #[inline]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(self.rest.iter().take_while(|&&byte| wanted(byte)).count());
        self.rest = rest;
        taken
    }

    /// One or more bytes of an ASCII class.
    #[inline]
    pub fn word(&mut self, wanted: impl Fn(u8) -> bool) -> Option<&'a str> {
        str::from_utf8(self.take_while(wanted)).ok().filter(|word| !word.is_empty())
    }

    /// Exactly `N` digits.
    #[inline(always)]
    pub fn digits<const N: usize>(&mut self) -> Option<u32> {
        let (digits, rest) = self.rest.split_first_chunk::<N>()?;
        let mut value = 0;
        for digit in digits.map(|byte| byte.wrapping_sub(b'0')) {
            if digit > 9 {
                return None;
            }
            value = value * 10 + u32::from(digit);
        }
        self.rest = rest;
        Some(value)
    }

    /// One or more digits that fit in 64 bits.
    #[inline]
    pub fn number(&mut self) -> Option<u64> {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        let (short, long) = digits.split_at(digits.len().min(19));
        let value = short.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
        match long {
            [] => (!short.is_empty()).then_some(value),
            [digit] if value <= u64::MAX / 10 => (value * 10).checked_add(u64::from(digit - b'0')),
            _ => None,
        }
    }

    /// An optional `.ddd` in billionths. Digits past the ninth are dropped.
    #[inline]
    pub fn billionths(&mut self) -> u32 {
        const SCALE: [u32; 10] =
            [1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1];
        if !matches!(self.rest, [b'.', b'0'..=b'9', ..]) {
            return 0;
        }
        self.byte();
        // klog and zap write six digits.
        if let Some(micros) =
            self.attempt(|cursor| cursor.digits::<6>().filter(|_| !matches!(cursor.rest, [b'0'..=b'9', ..])))
        {
            return micros * 1_000;
        }
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        let kept = &digits[..digits.len().min(9)];
        kept.iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0')) * SCALE[kept.len()]
    }

    /// The unread part of `text`, which this cursor was made from.
    #[inline]
    pub fn rest_of<'t>(&self, text: &'t str) -> &'t str {
        text.get(text.len().saturating_sub(self.rest.len())..).unwrap_or_default()
    }
}
