//! The id in a Google News link: URL-safe base64 of a small protobuf message.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

const ADDRESS_FIELD: u64 = 4;
/// A field opens with a tag: its number, and in the lowest bits how it is encoded.
const ENCODING_BITS: u32 = 3;
const ENCODED_AS_NUMBER: u64 = 0;
const ENCODED_WITH_LENGTH: u64 = 2;
/// Set in each byte of a number but its last. The other seven bits are digits, lowest first.
const CONTINUES: u8 = 0x80;
const MAX_NUMBER_BYTES: usize = 9;

/// The publisher's address, where the id is of the form used until mid-2024 that holds it in the clear.
pub fn address_inside(id: &str) -> Option<String> {
    let message = URL_SAFE_NO_PAD.decode(id.trim_end_matches('=')).ok()?;
    let mut rest = message.as_slice();
    loop {
        let tag = take_number(&mut rest)?;
        let number = take_number(&mut rest)?;
        match tag % (1 << ENCODING_BITS) {
            ENCODED_AS_NUMBER => {}
            ENCODED_WITH_LENGTH => {
                let value = rest.split_off(..usize::try_from(number).ok()?)?;
                if tag >> ENCODING_BITS == ADDRESS_FIELD {
                    return as_address(value);
                }
            }
            _ => return None,
        }
    }
}

fn as_address(value: &[u8]) -> Option<String> {
    match str::from_utf8(value) {
        Ok(text) if text.starts_with("http") => Some(text.to_owned()),
        _ => None,
    }
}

fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for position in 0..MAX_NUMBER_BYTES {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & !CONTINUES) << (7 * position);
        if byte & CONTINUES == 0 {
            return Some(number);
        }
    }
    None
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
