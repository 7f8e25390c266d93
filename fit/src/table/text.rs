//! From a file's bytes to text with Unix line ends.

use crate::error::Result;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The encoding is judged by this much of a file. The names stand at its top, and the detector is slow.
const JUDGED_BYTES: usize = 64 << 10;

/// The detector takes a country's domain as a hint. A header's lone `°` or `µ` is then read as in western Europe.
const WESTERN: &[u8] = b"fr";

/// The text of a file, in any encoding that a browser knows.
///
/// # Errors
/// [`Error::Table`](crate::Error::Table) if it is not text.
pub fn text_of(bytes: &[u8]) -> Result<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(JUDGED_BYTES)], bytes.len() <= JUDGED_BYTES);
    let (text, ..) = detector.guess(Some(WESTERN), Utf8Detection::Allow).decode(bytes);

    // DOS ends a file with Ctrl-Z, and a logger that loses power ends it with zeros.
    let text = text.trim_end_matches(['\x1a', '\0']);
    let is_binary = text.chars().take(64).any(|c| c == '\0');
    require!(!is_binary, "this is not a text file: save it as CSV in UTF-8, or as .xlsx or .ods");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
