//! Permissions with wildcards, which AWS and Azure both match in any case.

/// `*` stands for any text, and `?` for one character.
pub(crate) fn matches(pattern: &str, permission: &str) -> bool {
    let (pattern, text) = (pattern.as_bytes(), permission.as_bytes());
    let (mut at, mut read, mut last_star) = (0, 0, None);
    while read < text.len() {
        match (pattern.get(at), last_star) {
            (Some(b'*'), _) => {
                at += 1;
                last_star = Some((at, read));
            }
            (Some(own), _) if *own == b'?' || own.eq_ignore_ascii_case(&text[read]) => {
                (at, read) = (at + 1, read + 1);
            }
            (_, Some((after, from))) => {
                (at, read) = (after, from + 1);
                last_star = Some((at, read));
            }
            (_, None) => return false,
        }
    }
    pattern[at..].iter().all(|own| *own == b'*')
}
