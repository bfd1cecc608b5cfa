use qbide_abi::manifest::Manifest;

use super::hardware::{Layer, TriangleOptions};
use super::*;
use crate::screen::ScreenPixels;

const BLUE: u32 = 0xFF00_00FF;
const RED: u32 = 0xFFFF_0000;
const GREEN: u32 = 0xFF00_FF00;

fn create_filled(machine: &mut Machine, side: usize, color: u32) -> ImageId {
    let id = machine.create_image(Format::Argb, (side, side)).unwrap();
    machine.images[id].get_argb_pixels().unwrap().fill(color);
    id
}

fn create_texture(machine: &mut Machine, color: u32) -> ImageId {
    let id = create_filled(machine, 1, color);
    machine.make_hardware(id);
    id
}

/// Its screen is 8 by 8, and blue.
fn make_machine() -> Machine {
    let mut machine = Machine::new(&Manifest::default());
    machine.enable_images(MemoryHooks::default());
    let screen = create_filled(&mut machine, 8, BLUE);
    machine.show_image(screen);
    machine
}

/// Completes a frame, and returns the pixel at (4, 4).
fn present_center(machine: &mut Machine) -> u32 {
    machine.present();
    let ScreenPixels::Argb(pixels) = machine.compose_screen().unwrap().pixels else { panic!() };
    pixels[4 * 8 + 4]
}

fn cover_layer(machine: &mut Machine, color: u32) {
    let (texture, layer) = (create_texture(machine, color), machine.prepare_layer(0).unwrap());
    machine.put_image((texture, Region::Whole), (layer, Region::Whole), false).unwrap();
}

#[test]
fn a_hardware_layer_blends_over_the_screen_for_one_frame() {
    let mut machine = make_machine();
    cover_layer(&mut machine, 0x33FF_0000);
    assert_eq!(present_center(&mut machine), 0xFF33_00CC);
    assert_eq!(present_center(&mut machine), BLUE);
}

#[test]
fn the_display_order_puts_a_layer_behind_the_screen() {
    let mut machine = make_machine();
    machine.images.layers.order = [Layer::Hardware(0), Layer::Software].into_iter().collect();
    cover_layer(&mut machine, RED);
    assert_eq!(present_center(&mut machine), BLUE);
}

#[test]
fn a_nearer_triangle_hides_a_later_one() {
    let mut machine = make_machine();
    for (color, z) in [(RED, -2.0), (GREEN, -3.0)] {
        let (texture, layer) = (create_texture(&mut machine, color), machine.prepare_layer(0));
        let vertices = [[-9.0, -9.0, z], [9.0, -9.0, z], [0.0, 9.0, z]]
            .map(|position| Vertex { texel: [0.0; 2], position });
        let options = TriangleOptions { has_perspective: true, ..TriangleOptions::default() };
        machine.map_hardware_triangle(texture, layer.unwrap(), vertices, options);
    }
    assert_eq!(present_center(&mut machine), RED);
}

#[test]
fn an_image_beyond_the_budget_is_refused() {
    let mut machine = Machine::new(&Manifest::default());
    machine.enable_images(MemoryHooks { reserve: |size| size < 10_000, ..MemoryHooks::default() });
    assert!(machine.create_image(Format::Argb, (10, 10)).is_ok());
    assert!(machine.create_image(Format::Argb, (100, 100)).is_err());
}
