//! The MIR printer, for `--emit mir`, snapshot tests and the verifier's messages.

use std::fmt::{self, Display, Formatter};

use super::{Block, Cfg, Constant, Function, Op, Value};

impl Display for Function {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (slot, data) in &self.slots {
            let (base, access) = (self.format_operand(data.base), self.slot_access(slot));
            writeln!(
                f,
                "  {slot} = {base} + {}: {:?} {:?}",
                data.offset, access.width, access.range
            )?;
        }
        Cfg::new(self).order.into_iter().try_for_each(|block| self.write_block(f, block))
    }
}

impl Function {
    fn format_operand(&self, value: Value) -> String {
        match self.op(value) {
            Op::Constant(Constant::Int(int)) => int.to_string(),
            Op::Constant(Constant::Float(bits)) => format!("{:?}", f64::from_bits(bits)),
            Op::Constant(Constant::Address(symbol)) => symbol.to_string(),
            Op::Constant(base) => format!("{base:?}"),
            _ => value.to_string(),
        }
    }

    fn format_operands(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.format_operand(value)).collect::<Vec<_>>().join(", ")
    }

    fn write_block(&self, f: &mut Formatter, block: Block) -> fmt::Result {
        let data = &self.blocks[block];
        let cold = if data.is_cold { " cold" } else { "" };
        writeln!(f, "{block}({}):{cold}", self.format_operands(&data.parameters))?;
        for &value in &data.insts {
            let inst = &self.values[value];
            let op = match inst.op {
                Op::Unary(op) => format!("{op:?}"),
                Op::Binary(op) => format!("{op:?}"),
                Op::Test(test) => format!("{test:?}"),
                Op::Call(call) => format!("Call({})", self.calls[call].callee),
                op => format!("{op:?}"),
            };
            writeln!(f, "  {value}: {:?} = {op} {}", inst.ty, self.format_operands(&inst.args))?;
        }
        write!(f, "  {:?} {}", data.terminator.kind, self.format_operands(&data.terminator.args))?;
        for edge in &data.terminator.edges {
            write!(f, " {}({})", edge.to, self.format_operands(&edge.args))?;
        }
        writeln!(f)
    }
}
