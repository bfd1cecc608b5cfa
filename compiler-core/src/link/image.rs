//! The runtime's three images. The second adds QB64's images, window and sound to the first, and the
//! third adds the codecs, which would double the size of every executable.

use std::sync::OnceLock;

use object::{Object, ObjectSection, ObjectSymbol};
use qbide_abi::functions::system;
use qbide_abi::{FUNCTION_TABLE_SECTION, parse_function_table};
use rustc_hash::FxHashMap;

use super::{Elf, WELL_FORMED};
use crate::dialect::Dialect;

pub(crate) struct Image {
    pub(super) bytes: &'static [u8],
    function_addresses: OnceLock<FxHashMap<&'static [u8], u64>>,
}

static BASE: Image = Image::new(include_bytes!(concat!(env!("OUT_DIR"), "/base-image")));
static WITH_GRAPHICS: Image =
    Image::new(include_bytes!(concat!(env!("OUT_DIR"), "/graphics-image")));
static WITH_CODECS: Image = Image::new(include_bytes!(concat!(env!("OUT_DIR"), "/codecs-image")));

impl Image {
    const fn new(bytes: &'static [u8]) -> Self {
        Self { bytes, function_addresses: OnceLock::new() }
    }

    /// The image with every function that `dialect` can call, as code that is added to a running
    /// process may.
    pub fn for_dialect(dialect: Dialect) -> &'static Self {
        if dialect.config().has_codecs { &WITH_CODECS } else { &BASE }
    }

    /// The smallest image that serves `object`, and any program that it may chain to.
    pub(super) fn for_object(object: &Elf, dialect: Dialect) -> &'static Self {
        let imports = || {
            let symbols = object.symbols().filter(ObjectSymbol::is_undefined);
            symbols.filter_map(|symbol| symbol.name_bytes().ok())
        };
        let is_chain = |name: &[u8]| {
            [&system::CHAIN, &system::RUN_FILE].iter().any(|it| it.symbol.as_bytes() == name)
        };
        if !dialect.config().has_codecs || imports().any(is_chain) {
            return Self::for_dialect(dialect);
        }
        // An import that no image has is a function of C.
        let has_function = |image: &Self, name| image.get_function_addresses().contains_key(name);
        let is_sufficient = |image: &&Self| {
            imports().all(|name| has_function(image, name) || !has_function(&WITH_CODECS, name))
        };
        [&BASE, &WITH_GRAPHICS].into_iter().find(is_sufficient).unwrap_or(&WITH_CODECS)
    }

    /// The address of each runtime function, by its symbol.
    pub fn get_function_addresses(&self) -> &FxHashMap<&'static [u8], u64> {
        self.function_addresses.get_or_init(|| {
            let image = Elf::parse(self.bytes).expect(WELL_FORMED);
            let table = image.section_by_name(FUNCTION_TABLE_SECTION).expect(WELL_FORMED);
            parse_function_table(table.data().expect(WELL_FORMED), table.address()).collect()
        })
    }
}
