//! `_PUTIMAGE` and `_MAPTRIANGLE`, and the hardware layers that they can draw on.

use arrayvec::ArrayVec;
use qbide_abi::{BasicError, Result};
use qbide_machine::graphics::World;
use qbide_machine::images::hardware::{DepthMode, Layer, TriangleOptions};
use qbide_machine::images::{ImageId, Region, Vertex, Viewport};

use super::{get_machine, reject, select_image};
use crate::library::Runtime;
use crate::library::graphics::PointArgument;

/// What a hardware image can be drawn on: layer 0 or 1, or another hardware image.
fn select_hardware_target(runtime: &mut Runtime, handle: Option<i32>) -> Result<ImageId> {
    let machine = get_machine(runtime);
    match handle.unwrap_or(0) {
        layer @ (0 | 1) => {
            let was_graphics = machine.is_graphics();
            let id = machine.prepare_layer(layer as usize)?;
            if !was_graphics {
                runtime.console.use_screen();
            }
            Ok(id)
        }
        2.. => reject("the hardware layers are 0 and 1"),
        handle => match machine.images.find_id(handle)? {
            id if machine.images[id].is_hardware() => Ok(id),
            _ => Err(BasicError::INVALID_HANDLE
                .because(format_args!("{handle} is not a hardware image"))),
        },
    }
}

#[inline]
fn select_pair(
    runtime: &mut Runtime,
    source: Option<i32>,
    target: Option<i32>,
) -> Result<(ImageId, ImageId)> {
    let machine = get_machine(runtime);
    let source = source.map_or(Ok(machine.images.source), |it| machine.resolve_handle(it))?;
    if machine.images[source].is_hardware() {
        return Ok((source, select_hardware_target(runtime, target)?));
    }
    Ok((source, select_image(runtime, target)?.1))
}

/// The region of one or two corners, and the last of them in world coordinates.
#[inline]
fn resolve_region(view: &Viewport, corners: [Option<PointArgument>; 2]) -> (Region, Option<World>) {
    let locate = |origin: World, PointArgument { is_relative, position: (x, y) }| {
        if is_relative { (origin.0 + x, origin.1 + y) } else { (x, y) }
    };
    let Some(first) = corners[0].map(|corner| locate(view.last, corner)) else {
        return (Region::Whole, None);
    };
    match corners[1].map(|corner| locate(first, corner)) {
        Some(second) => {
            (Region::Corners(view.to_pixel(first), view.to_pixel(second)), Some(second))
        }
        None => (Region::Corner(view.to_pixel(first)), Some(first)),
    }
}

/// Each image has a handle and up to two corners. Its last point becomes its far corner.
pub fn put_image(
    runtime: &mut Runtime,
    (source, source_corners): (Option<i32>, [Option<PointArgument>; 2]),
    (target, target_corners): (Option<i32>, [Option<PointArgument>; 2]),
    is_smooth: bool,
) -> Result<()> {
    let (source, target) = select_pair(runtime, source, target)?;
    let machine = &mut runtime.console.machine;
    let [source_size, target_size] = [source, target].map(|id| {
        let (width, height) = machine.images[id].get_size();
        (width as f32, height as f32)
    });
    let (from, source_end) = resolve_region(&machine.images[source].view, source_corners);
    let (to, target_end) = resolve_region(&machine.images[target].view, target_corners);
    let extent = match (from, to) {
        (Region::Corners(first, second), Region::Corner(_)) => {
            (first.0.abs_diff(second.0) as f32, first.1.abs_diff(second.1) as f32)
        }
        (_, Region::Corner(_)) => source_size,
        _ => (0.0, 0.0),
    };
    machine.images[source].view.last = source_corners[1].and(source_end).unwrap_or(source_size);
    machine.images[target].view.last =
        target_end.map_or(target_size, |(x, y)| (x + extent.0, y + extent.1));
    let pixel_count = machine.put_image((source, from), (target, to), is_smooth)?;
    runtime.console.add_cost(pixel_count);
    Ok(())
}

pub fn map_triangle(
    runtime: &mut Runtime,
    (source, target): (Option<i32>, Option<i32>),
    vertices: [Vertex; 3],
    options: TriangleOptions,
    is_seamless: bool,
) -> Result<()> {
    runtime.console.add_cost(1);
    let (source, target) = select_pair(runtime, source, target)?;
    let machine = &mut runtime.console.machine;
    if machine.images[source].is_hardware() {
        let required_clockwise = options.required_clockwise.filter(|_| options.has_perspective);
        let options = TriangleOptions { required_clockwise, ..options };
        machine.map_hardware_triangle(source, target, vertices, options);
        return Ok(());
    }
    if options.has_perspective {
        return reject("a triangle in three dimensions needs a hardware image as its texture");
    }
    machine.map_triangle(source, target, vertices, is_seamless)
}

/// `action` is 0 for ON, 1 for OFF, 2 for LOCK and 3 for _CLEAR.
pub fn control_depth_buffer(runtime: &mut Runtime, action: i32, image: Option<i32>) -> Result<()> {
    let id = select_hardware_target(runtime, image)?;
    if let Some(buffer) = runtime.console.machine.get_depth_buffer(id) {
        match [DepthMode::On, DepthMode::Off, DepthMode::Locked].get(action as usize) {
            Some(&mode) => buffer.mode = mode,
            None => buffer.clear(),
        }
    }
    Ok(())
}

/// Each number is 0 for _SOFTWARE, 1 for _HARDWARE, 2 for _HARDWARE1 or 3 for _GLRENDER.
pub fn set_display_order(runtime: &mut Runtime, numbers: [Option<i32>; 4]) -> Result<()> {
    let layers = [Layer::Software, Layer::Hardware(0), Layer::Hardware(1), Layer::Gl];
    let mut order = ArrayVec::new();
    for layer in numbers.into_iter().flatten().map(|number| layers[number as usize]) {
        if order.contains(&layer) {
            return reject("a layer can be listed only once");
        }
        order.push(layer);
    }
    get_machine(runtime).images.layers.order = order;
    Ok(())
}
