//! Pairs block openers with their terminators by source order alone, in one scan with a stack per
//! kind.

use crate::syntax::ast::{self, Block, Name, Stmt, StmtKind, Word};

const NONE: u32 = u32::MAX;

/// For each statement, the index of its partner. FOR and NEXT refer to each other, as do WHILE and
/// WEND. An IF refers to its ELSE or its end, and an ELSE to that end.
#[derive(Default)]
pub struct BlockPairs(Vec<u32>);

pub fn counter_name<'a>(counter: &ast::Expr<'a>) -> Option<Name<'a>> {
    match counter.kind {
        ast::ExprKind::Path(ast::Path { name, subscripts: None, .. }) => Some(*name),
        _ => None,
    }
}

impl BlockPairs {
    /// GW-BASIC paired FOR and NEXT by counting. With `by_name`, which returns the significant
    /// prefix of a name, a NEXT with a counter only closes a loop with that counter.
    pub fn new<'a>(
        statements: &[Stmt<'a>],
        by_name: Option<impl Fn(Word<'a>) -> Word<'a> + Copy>,
    ) -> Self {
        let mut pairs = Self(vec![NONE; statements.len()]);
        let (mut ifs, mut fors, mut whiles) = (Vec::new(), Vec::new(), Vec::new());
        for (index, statement) in statements.iter().enumerate() {
            let StmtKind::Block(block) = statement.kind else { continue };
            match block {
                Block::If { .. } => ifs.push(index),
                Block::Else { .. } | Block::EndIf { .. } => {
                    ifs.pop().into_iter().for_each(|opener| pairs.0[opener] = index as u32);
                    ifs.extend(matches!(block, Block::Else { .. }).then_some(index));
                }
                Block::For(header) => fors.push((index, &header.counter)),
                Block::Next(named) => {
                    let fits = |&mut (_, counter): &mut (_, _)| {
                        by_name.zip(named).is_none_or(|(significant, named)| {
                            let word = |expr| counter_name(expr).map(|name| significant(name.word));
                            word(named) == word(counter)
                        })
                    };
                    pairs.join(fors.pop_if(fits).map(|(opener, _)| opener), index);
                }
                Block::While(_) => whiles.push(index),
                Block::Wend => pairs.join(whiles.pop(), index),
                _ => {}
            }
        }
        pairs
    }

    fn join(&mut self, opener: Option<usize>, terminator: usize) {
        if let Some(opener) = opener {
            (self.0[opener], self.0[terminator]) = (terminator as u32, opener as u32);
        }
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        Some(self.0[index]).filter(|&partner| partner != NONE).map(|partner| partner as usize)
    }
}
