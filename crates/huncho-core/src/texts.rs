/// Many texts laid end to end, which is the quick way for a host to pass them. Some may be absent.
///
/// ```
/// let texts = huncho_core::Texts { bytes: b"onetwo", lengths: &[3, -1, 3] };
/// assert_eq!(Vec::from_iter(texts), [Some(&b"one"[..]), None, Some(b"two")]);
/// ```
#[derive(Debug, Clone)]
pub struct Texts<'a> {
    /// UTF-8, in which half a surrogate pair is encoded like any other code point.
    pub bytes: &'a [u8],
    /// The bytes in each text, or -1 for one that is absent.
    pub lengths: &'a [i32],
}

impl<'a> Iterator for Texts<'a> {
    type Item = Option<&'a [u8]>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let length = usize::try_from(*self.lengths.split_off_first()?).ok();
        Some(length.and_then(|length| self.bytes.split_off(..length)))
    }
}
