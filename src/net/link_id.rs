//! The id in a Google News link: URL-safe base64 of a small protobuf message.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

const MAIN_FIELD: u64 = 4;

/// The publisher's address, where the id is of the form used until mid-2024 that holds it in the clear.
pub fn address_inside(id: &str) -> Option<String> {
    let message = URL_SAFE_NO_PAD.decode(id.trim_end_matches('=')).ok()?;
    let mut rest = message.as_slice();
    loop {
        let (tag, number) = (varint(&mut rest)?, varint(&mut rest)?);
        match tag & 7 {
            0 => {}
            2 if tag >> 3 == MAIN_FIELD => {
                let value = str::from_utf8(rest.get(..usize::try_from(number).ok()?)?).ok()?;
                return value.starts_with("http").then(|| value.to_owned());
            }
            2 => rest = rest.get(usize::try_from(number).ok()?..)?,
            _ => return None,
        }
    }
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(9).position(|byte| byte & 0x80 == 0)? + 1;
    let digits = bytes.split_off(..length)?;
    Some(
        digits
            .iter()
            .rev()
            .fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_address_has_a_two_byte_length() {
        let address = format!("https://fen.example/{}", "a".repeat(180));
        let message = [
            &[0x08, 0x13, 0x22, 0xc8, 0x01],
            address.as_bytes(),
            &[0xd2, 0x01, 0x00],
        ]
        .concat();
        assert_eq!(
            address_inside(&URL_SAFE_NO_PAD.encode(message)),
            Some(address)
        );
    }

    #[test]
    fn a_new_id_holds_no_address() {
        assert_eq!(
            address_inside(&URL_SAFE_NO_PAD.encode(b"\x08\x13\x22\x08AU_yqLxx")),
            None
        );
    }
}
