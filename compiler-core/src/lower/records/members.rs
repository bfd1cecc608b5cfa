//! Lowering of the elements of member arrays.
//!
//! A member array's elements and its descriptor have the alias set of the variable that contains
//! it, since assigning that variable changes both.

use qbide_abi::functions::qb64::records;
use qbide_abi::layout::{ArrayHeader, Dimension};
use qbide_abi::tables::Fault;

use crate::hir::{MemberElement, Type};
use crate::layout::{encode_type, size_of_type};
use crate::lower::Lowerer;
use crate::lower::places::Location;
use crate::mir::{Binary, Comparison, Effects, Test, Value, Width};

impl Lowerer<'_> {
    /// `subscripts` has a value for each of those of `element`.
    pub(in crate::lower) fn locate_member_element(
        &mut self,
        element: &MemberElement,
        subscripts: &[Value],
    ) -> Location {
        let program = self.info.program;
        let member =
            program.as_member_array(element.array.ty).expect("the place is a member array");
        let (outer, own) = subscripts.split_at(element.array.root.subscripts().len());
        let field = Location { is_direct: false, ..self.locate_with(&element.array, outer) };
        if member.is_dynamic {
            self.require_member_rank(field, element.array.ty, own.len());
        }
        let mut axes = Vec::new();
        for (position, &subscript) in own.iter().enumerate() {
            let (lower, count) = match member.is_dynamic {
                true => self.load_dimension(field.plus(ArrayHeader::dimension_offset(position))),
                false => {
                    let Dimension { lower, count } = member.bounds[position].into();
                    (self.builder.int(lower), self.builder.int(count))
                }
            };
            let index = self.builder.binary(Binary::Subtract, subscript, lower);
            let is_inside = match self.builder.as_int(count) {
                Some(count) => self.builder.test(Test::Within(0, count as i32 - 1), &[index]),
                None => self.builder.test(Test::Below, &[index, count]),
            };
            self.require(is_inside, Fault::Subscript);
            axes.push((index, count));
        }
        let terms = self.emit_index_terms(size_of_type(program, member.element), &axes);
        let first = match member.is_dynamic {
            true => Location {
                base: self.load_word(field.plus(ArrayHeader::ELEMENTS)),
                offset: 0,
                ..field
            },
            false => field,
        };
        self.add_index_terms(first, &terms)
    }

    /// Creates the dynamic member at `field` on its first access, and checks that it has `rank`.
    fn require_member_rank(&mut self, field: Location, ty: Type, rank: usize) {
        let has_rank = |this: &mut Self| {
            let actual = this.load(field.plus(ArrayHeader::RANK), Width::U8);
            this.builder.compare_imm(Comparison::Equal, actual, rank as i32)
        };
        let is_ready = has_rank(self);
        self.emit_cold_unless(is_ready, |this| {
            let words = this.emit_typed_value(field, &encode_type(this.info.program, ty));
            this.call_runtime(&records::CREATE_MEMBER, &words, Effects::changing(field.alias_set));
            let is_ready = has_rank(this);
            this.require(is_ready, Fault::WrongRank);
        });
    }
}
