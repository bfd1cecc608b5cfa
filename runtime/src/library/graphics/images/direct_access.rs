//! The runtime's side of inline PSET and POINT.
//!
//! A call of either publishes the image's pixels, if they are 32-bit and no VIEW or WINDOW is in
//! force. They are withdrawn before the destination, the source or a viewport changes, and before
//! any pixels are freed.

use std::cell::Cell;
use std::ops::Range;

use qbide_abi::layout::PixelAccess;
use qbide_machine::Machine;
use qbide_machine::images::{Image, ImageId};

use crate::value::{blocks, vm_context};

/// Does nothing if `access` is in use, since the image has not changed.
#[inline(always)]
pub(super) fn publish_pixels(access: &Cell<PixelAccess>, machine: &mut Machine, id: ImageId) {
    #[inline(never)]
    fn describe_pixels(image: &mut Image) -> PixelAccess {
        let ((width, height), is_plain) = (image.get_size(), image.view.is_plain());
        let pixels = image.get_argb_pixels().filter(|_| is_plain);
        let address = pixels.map(|pixels| pixels.as_mut_ptr().expose_provenance());
        // A height without a width matches no pixel, and still marks the image as examined.
        PixelAccess { address: address.unwrap_or(0), width: address.map_or(0, |_| width), height }
    }

    if access.get().height == 0 {
        access.set(describe_pixels(&mut machine.images[id]));
    }
}

pub(super) fn withdraw_pixels() {
    let context = vm_context();
    context.destination_pixels.take();
    context.source_pixels.take();
}

/// Called before the pixels at `addresses` are freed.
pub(super) fn revoke_pixels(addresses: Range<usize>) {
    withdraw_pixels();
    blocks::revoke(addresses);
}

/// Gives the destination the last point and the colour of the latest inline PSET.
#[inline(always)]
pub(super) fn apply_plotted_point(machine: &mut Machine) {
    let plotted_point = &vm_context().plotted_point;
    if plotted_point.get().color != 0 {
        let (point, id) = (plotted_point.take(), machine.images.destination);
        machine.images[id].view.last = (point.x, point.y);
        machine.images[id].select_pen(Some(point.color));
    }
}
