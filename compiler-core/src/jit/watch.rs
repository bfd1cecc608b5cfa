//! Watch expressions and variables of a paused program, with their fields and elements.

use super::version::Version;
use crate::hir::{Expr, ExprKind, NumType, Place, ProcId, Root, Type};
use crate::session::{VariableRef, Watched};

/// A watch, a variable, an element or a field.
#[derive(Clone, Debug)]
pub struct WatchItem {
    /// For a field, only the field's name.
    pub name: String,
    /// As a watch would name it.
    pub(super) path: String,
    /// As a declaration names it. For an array, that of its elements.
    pub ty: String,
    pub(super) watched: Watched,
}

impl Version<'_, '_> {
    /// Fails with the message of the first error in `text`.
    pub fn parse_watch(&mut self, scope: Option<ProcId>, text: &str) -> Result<WatchItem, String> {
        let watched =
            self.session.check_watch(scope, text).map_err(|it| super::format_error(&it[0]))?;
        Ok(self.make_subject(text.trim().into(), text.trim().into(), watched))
    }

    /// The variables and arrays that are in scope.
    pub fn list_variables(&mut self, scope: Option<ProcId>) -> Vec<WatchItem> {
        let names =
            self.session.list_variables(scope).into_iter().map(|named| match named.storage {
                VariableRef::Array(array) => {
                    let name = format!("{}()", named.name);
                    self.make_subject(name.clone(), name, Watched::Array(array))
                }
                VariableRef::Variable(variable) => {
                    let ty = self.info.program.variables[variable].ty;
                    self.subject_for_place(
                        named.name.clone(),
                        named.name,
                        Place { root: Root::Variable(variable), offset: 0, ty },
                    )
                }
            });
        names.collect()
    }

    /// None unless it is a record.
    pub fn fields(&self, record: &WatchItem) -> Option<Vec<WatchItem>> {
        let Watched::Record(place @ Place { ty: Type::Record(id), .. }) = &record.watched else {
            return None;
        };
        let declared = Some(&self.info.program.records[*id]).filter(|it| it.array.is_none())?;
        let fields = declared.fields.iter().map(|field| {
            let place = Place {
                root: place.root.clone(),
                offset: place.offset + field.offset,
                ty: field.ty,
            };
            self.subject_for_place(
                field.name.clone(),
                format!("{}.{}", record.path, field.name),
                place,
            )
        });
        Some(fields.collect())
    }

    /// The element with that index, where the last subscript counts fastest.
    pub fn element(
        &self,
        array: &WatchItem,
        bounds: &[(i64, i64)],
        index: usize,
    ) -> Option<WatchItem> {
        let (program, mut rest) = (self.info.program, index as i64);
        let subscripts = bounds.iter().rev().map(|&(lower, upper)| {
            let subscript = lower + rest % (upper - lower + 1);
            rest /= upper - lower + 1;
            subscript
        });
        let subscripts = Vec::from_iter(Vec::from_iter(subscripts).into_iter().rev());
        let listed = Vec::from_iter(subscripts.iter().map(i64::to_string)).join(", ");
        let name = format!("{}({listed})", array.path.trim_end_matches("()"));
        let integer = |value| Expr { kind: ExprKind::Integer(value), ty: Type::Num(NumType::I64) };
        let subscripts = subscripts.into_iter().map(integer);
        let (root, ty) = match &array.watched {
            &Watched::Array(id) => {
                (Root::Element(id, subscripts.collect()), program.arrays[id].element)
            }
            Watched::Record(member) => (
                Root::in_member(member.clone(), subscripts),
                program.as_member_array(member.ty)?.element,
            ),
            Watched::Value(_) => return None,
        };
        let place = Place { root, offset: 0, ty };
        (rest == 0 && !bounds.is_empty()).then(|| self.subject_for_place(name.clone(), name, place))
    }

    fn subject_for_place(&self, name: String, path: String, place: Place) -> WatchItem {
        let declared = place.ty;
        let watched = match declared {
            Type::Record(_) => Watched::Record(place),
            Type::FixedString(_) => {
                Watched::Value(Expr { kind: ExprKind::Load(place), ty: Type::String })
            }
            ty => Watched::Value(Expr { kind: ExprKind::Load(place), ty }),
        };
        let ty = self.session.format_type(self.info.program.element_type(declared));
        WatchItem { name, path, ty, watched }
    }

    fn make_subject(&self, name: String, path: String, watched: Watched) -> WatchItem {
        let ty = match &watched {
            Watched::Value(value) => value.ty,
            Watched::Record(place) => self.info.program.element_type(place.ty),
            Watched::Array(array) => self.info.program.arrays[*array].element,
        };
        WatchItem { name, path, ty: self.session.format_type(ty), watched }
    }
}
