//! QB64's colour functions, PSET and POINT, inline.
//!
//! PSET and POINT reach the pixels of a 32-bit image through the [`PixelAccess`] that the runtime
//! publishes. Any other pixel, and a translucent colour, takes the call.

use std::mem::offset_of;

use qbide_abi::RuntimeFunction;
use qbide_abi::color::{ALPHA_SHIFT, BLUE_SHIFT, GREEN_SHIFT, MAX_LEVEL, RED_SHIFT, expand_levels};
use qbide_abi::functions::qb64::images::{
    GET_LEVEL, MAKE_ARGB, MAKE_GREY, MAKE_RGB, MAKE_TRANSLUCENT_GREY, PLOT, PLOT_WHOLE, READ_PIXEL,
    READ_PIXEL_WHOLE,
};
use qbide_abi::layout::{PixelAccess, PlottedPoint, VmContext};

use crate::hir::Argument;
use crate::lower::Lowerer;
use crate::lower::places::{Location, Operand};
use crate::mir::{
    AliasSet, Binary, Block, Comparison, Constant, Effects, Op, Test, Ty, Unary, Value, Width,
};

const MIN_OPAQUE_COLOR: i64 = (MAX_LEVEL as i64) << ALPHA_SHIFT;

impl Lowerer<'_> {
    /// Returns `None`, without evaluating anything, unless the call is one of these.
    pub(super) fn try_lower_pixel_call(
        &mut self,
        function: &'static RuntimeFunction,
        arguments: &[Argument],
    ) -> Option<Operand> {
        let is_color =
            [&MAKE_GREY, &MAKE_TRANSLUCENT_GREY, &MAKE_RGB, &MAKE_ARGB].contains(&function);
        let is_plot = [&PLOT, &PLOT_WHOLE].contains(&function);
        let is_read = [&READ_PIXEL, &READ_PIXEL_WHOLE].contains(&function);
        if !(is_color || is_plot || is_read || *function == GET_LEVEL) || !self.is_hot() {
            return None;
        }
        let expressions = arguments.iter().map(|argument| match argument {
            Argument::Value(value) => Some(value),
            _ => None,
        });
        let expressions: Vec<_> = expressions.collect::<Option<_>>()?;
        let values: Vec<_> = expressions.into_iter().map(|it| self.lower_number(it)).collect();
        Some(Operand::Number(if is_color {
            self.emit_color(&values)
        } else if is_plot {
            self.emit_plot(function, &values)
        } else if is_read {
            self.emit_pixel_read(function, &values)
        } else {
            let shifted = self.builder.binary(Binary::ShiftRight, values[0], values[1]);
            self.builder.binary_imm(Binary::And, shifted, MAX_LEVEL.into())
        }))
    }

    /// Sums and products, whose ranges can prove that the colour is opaque.
    fn emit_color(&mut self, levels: &[Value]) -> Value {
        let levels = expand_levels(levels, self.builder.int(MAX_LEVEL.into()));
        let mut color = self.builder.int(0);
        for (level, shift) in
            levels.into_iter().zip([RED_SHIFT, GREEN_SHIFT, BLUE_SHIFT, ALPHA_SHIFT])
        {
            let level = self.builder.binary_imm(Binary::Max, level, 0);
            let level = self.builder.binary_imm(Binary::Min, level, MAX_LEVEL.into());
            let channel = self.builder.binary_imm(Binary::Multiply, level, 1 << shift);
            color = self.builder.binary(Binary::Add, color, channel);
        }
        color
    }

    /// The pixel at `point` of the [`PixelAccess`] at `offset` in the context. Branches to
    /// `otherwise` if there is none.
    fn locate_pixel(&mut self, offset: usize, point: [Value; 2], otherwise: Block) -> Location {
        let sides = [offset_of!(PixelAccess, width), offset_of!(PixelAccess, height)];
        let [(x, width), (y, _)] = [0, 1].map(|axis| {
            let coordinate = match self.builder.ty(point[axis]) {
                Ty::Int => point[axis],
                _ => self.builder.emit(Op::Unary(Unary::Round), Ty::Int, &[point[axis]]),
            };
            let side = self.load_context(offset + sides[axis]);
            let is_inside = self.builder.test(Test::UnsignedLess, &[coordinate, side]);
            self.builder.continue_if(is_inside, otherwise);
            (coordinate, side)
        });
        let row_start = self.builder.binary(Binary::Multiply, y, width);
        let index = self.builder.binary(Binary::Add, row_start, x);
        let distance = self.builder.binary_imm(Binary::Multiply, index, size_of::<u32>() as i64);
        let pixels = self.load_context(offset + offset_of!(PixelAccess, address));
        // Every runtime call and every `_MEM` access may reach memory of this alias set.
        Location::indirect(
            self.builder.binary(Binary::Add, pixels, distance),
            AliasSet::STRING_DATA,
        )
    }

    /// Ends the fast path with `value`, and joins it with a call of `function` in the block `slow`.
    fn join_with_call(
        &mut self,
        value: Value,
        slow: Block,
        function: &'static RuntimeFunction,
        words: &[Value],
    ) -> Value {
        let join = self.builder.create_block();
        self.builder.jump_with_value(join, value);
        self.builder.switch_to(slow);
        let result = self.call_runtime(function, words, Effects::default()).0;
        self.builder.jump_with_value(join, result);
        self.builder.switch_to(join);
        self.builder.add_block_parameter(join, Ty::Int)
    }

    fn emit_pixel_read(&mut self, function: &'static RuntimeFunction, words: &[Value]) -> Value {
        let slow = self.builder.create_cold_block();
        let pixel =
            self.locate_pixel(offset_of!(VmContext, source_pixels), [words[0], words[1]], slow);
        let color = self.load(pixel, Width::U32);
        self.join_with_call(color, slow, function, words)
    }

    /// The value is meaningless.
    fn emit_plot(&mut self, function: &'static RuntimeFunction, words: &[Value]) -> Value {
        let (is_step, point, color) = (words[0], [words[1], words[2]], words[3]);
        let (slow, min_opaque) =
            (self.builder.create_cold_block(), self.builder.int(MIN_OPAQUE_COLOR));
        let is_absolute = self.builder.compare_imm(Comparison::Equal, is_step, 0);
        let is_opaque = self.builder.compare(Comparison::GreaterOrEqual, color, min_opaque);
        self.builder.continue_if(is_absolute, slow);
        self.builder.continue_if(is_opaque, slow);
        let pixel = self.locate_pixel(offset_of!(VmContext, destination_pixels), point, slow);
        self.store(pixel, Width::U32, color);

        let context =
            Location::indirect(self.builder.constant(Constant::Data, Ty::Int), AliasSet::RUNTIME);
        let locate_field =
            |offset: usize| context.plus((offset_of!(VmContext, plotted_point) + offset) as i32);
        for (coordinate, offset) in
            point.into_iter().zip([offset_of!(PlottedPoint, x), offset_of!(PlottedPoint, y)])
        {
            let coordinate = self.emit_to_float(coordinate, Ty::F32);
            self.store(locate_field(offset), Width::F32, coordinate);
        }
        self.store(locate_field(offset_of!(PlottedPoint, color)), Width::U32, color);
        self.join_with_call(is_step, slow, function, words)
    }
}
