//! Type descriptors: where a value keeps the strings and arrays that it owns.
//!
//! A descriptor is a self-contained byte string, which generated code passes as a literal. A table
//! of types was rejected, because its indexes would have to survive an edit and a CHAIN.
//!
//! The encoding is little-endian 32-bit words: the value's size, a tag, and then
//!
//! - for a record, the offset, the encoded length and the descriptor of each field that owns storage;
//! - for an array, its rank, the lower and upper bound of each dimension, and its element's descriptor.

use crate::layout::{Dimension, StringDescriptor};

const WORD_SIZE: usize = size_of::<u32>();

const PLAIN_TAG: u32 = 0;
const STRING_TAG: u32 = 1;
const RECORD_TAG: u32 = 2;
/// This plus an [`ArrayKind`].
const ARRAY_TAG: u32 = 3;

#[derive(Clone, Copy)]
pub struct TypeDescriptor<'a>(pub &'a [u8]);

pub enum TypeKind<'a> {
    /// Any bytes are a valid value.
    Plain,
    String,
    Record(OwningFields<'a>),
    Array(ArrayType<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArrayKind {
    /// A field that consists of the elements.
    Inline,
    /// A field that is an array descriptor. While that is all zeros, it stands for an array of the
    /// declared bounds, which the first access creates.
    Dynamic,
    /// The descriptor of an array that is not a field.
    Variable,
}

#[derive(Clone, Copy)]
pub struct ArrayType<'a> {
    pub kind: ArrayKind,
    bounds: &'a [u8],
    pub element: TypeDescriptor<'a>,
}

/// Yields the offset and the descriptor of each field that owns storage, in order.
pub struct OwningFields<'a>(&'a [u8]);

/// Returns the first word of `bytes`, and the rest.
#[inline]
fn split_word(bytes: &[u8]) -> (u32, &[u8]) {
    let (word, rest) = bytes.split_first_chunk().expect("the compiler encoded this descriptor");
    (u32::from_le_bytes(*word), rest)
}

fn encode_words(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

pub fn encode_plain(size: u32) -> Vec<u8> {
    encode_words([size, PLAIN_TAG])
}

pub fn encode_string() -> Vec<u8> {
    encode_words([size_of::<StringDescriptor>() as u32, STRING_TAG])
}

/// `fields` has the offset and the descriptor of each field that owns storage.
pub fn encode_record(size: u32, fields: &[(u32, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = encode_words([size, if fields.is_empty() { PLAIN_TAG } else { RECORD_TAG }]);
    for (offset, field) in fields {
        bytes.extend(encode_words([*offset, field.len() as u32]).iter().chain(field));
    }
    bytes
}

pub fn encode_array(size: u32, kind: ArrayKind, bounds: &[(i32, i32)], element: &[u8]) -> Vec<u8> {
    let header = [size, ARRAY_TAG + kind as u32, bounds.len() as u32];
    let bounds = bounds.iter().flat_map(|&(lower, upper)| [lower, upper].map(i32::cast_unsigned));
    [&encode_words(header.into_iter().chain(bounds)), element].concat()
}

impl<'a> TypeDescriptor<'a> {
    /// For elements that need no code of their own. Its size is 0.
    pub const PLAIN: Self = Self(&[0; 2 * WORD_SIZE]);

    #[inline]
    pub fn size(self) -> usize {
        split_word(self.0).0 as usize
    }

    #[inline]
    pub fn kind(self) -> TypeKind<'a> {
        use ArrayKind::{Dynamic, Inline, Variable};
        match split_word(split_word(self.0).1) {
            (PLAIN_TAG, _) => TypeKind::Plain,
            (STRING_TAG, _) => TypeKind::String,
            (RECORD_TAG, fields) => TypeKind::Record(OwningFields(fields)),
            (tag, rest) => {
                let (rank, rest) = split_word(rest);
                let (bounds, element) = rest.split_at(rank as usize * 2 * WORD_SIZE);
                let kind = [Inline, Dynamic, Variable][(tag - ARRAY_TAG) as usize];
                TypeKind::Array(ArrayType { kind, bounds, element: Self(element) })
            }
        }
    }

    /// Whether a value of this type points to heap blocks, and so cannot be copied as bytes.
    #[inline]
    pub fn owns_storage(self) -> bool {
        match self.kind() {
            TypeKind::Plain => false,
            TypeKind::Array(ArrayType { kind: ArrayKind::Inline, element, .. }) => {
                !matches!(element.kind(), TypeKind::Plain)
            }
            TypeKind::String | TypeKind::Record(_) | TypeKind::Array(_) => true,
        }
    }
}

impl ArrayType<'_> {
    pub fn declared_dimensions(self) -> impl Iterator<Item = Dimension> {
        self.bounds.chunks(2 * WORD_SIZE).map(|pair| {
            let (lower, rest) = split_word(pair);
            Dimension::from((lower.cast_signed(), split_word(rest).0.cast_signed()))
        })
    }
}

impl<'a> Iterator for OwningFields<'a> {
    type Item = (usize, TypeDescriptor<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (offset, rest) = (!self.0.is_empty()).then(|| split_word(self.0))?;
        let (length, rest) = split_word(rest);
        let field;
        (field, self.0) = rest.split_at(length as usize);
        Some((offset as usize, TypeDescriptor(field)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_descriptor_decodes_to_what_was_encoded() {
        let names = encode_array(48, ArrayKind::Inline, &[(-1, 0)], &encode_string());
        let record = encode_record(80, &[(8, encode_string()), (32, names)]);
        let TypeKind::Record(fields) = TypeDescriptor(&record).kind() else { panic!("a record") };
        let fields = Vec::from_iter(fields);
        let extents = Vec::from_iter(fields.iter().map(|(offset, field)| (*offset, field.size())));
        assert_eq!(extents, [(8, 24), (32, 48)]);
        let TypeKind::Array(array) = fields[1].1.kind() else { panic!("an array") };
        assert_eq!(Vec::from_iter(array.declared_dimensions()), [Dimension::from_to(-1, 0)]);
        assert!(array.element.owns_storage());
    }
}
