//! COMMON blocks. Modules share their members by position, so a later module's member becomes an
//! alias of the first module's.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::scope::EntityId;
use crate::syntax::ast::Word;

#[derive(Default)]
pub struct CommonBlocks<'a> {
    /// The members of each block, as first declared. Blank COMMON has the empty name.
    blocks: FxHashMap<Word<'a>, Vec<EntityId>>,
}

impl<'a> CommonBlocks<'a> {
    /// Returns the existing member at `position`, or else adds `entity` there.
    pub fn get_or_add(
        &mut self,
        block: Word<'a>,
        position: usize,
        entity: EntityId,
    ) -> Option<EntityId> {
        let members = self.blocks.entry(block).or_default();
        let existing = members.get(position).copied();
        members.extend(existing.is_none().then_some(entity));
        existing
    }

    /// The members of blank COMMON, which CHAIN transfers.
    pub fn blank_members(&self) -> Vec<EntityId> {
        self.blocks.get(&Word("")).cloned().unwrap_or_default()
    }

    pub fn truncate(&mut self, entity_count: usize) {
        for members in self.blocks.values_mut() {
            members.retain(|member| member.index() < entity_count);
        }
    }
}
