//! QB64's hardware images, drawn in software.
//!
//! What QB64 queues for the graphics card is drawn at once on one of two layers, which are as large
//! as the screen and last for one frame. Blending onto transparent black leaves them with
//! premultiplied alpha, so composing them later equals drawing each image on the screen.

use std::cell::Cell;

use arrayvec::ArrayVec;
use qbide_abi::Result;

use super::blit::Corners;
use super::triangle::Vertex;
use super::{Format, Image, ImageId, Pixels};
use crate::Machine;
use crate::graphics::kernels::{OPAQUE, Texture, blend, get_kernels, interpolate};

/// The distance of the near clipping plane.
const NEAR_DISTANCE: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Software,
    /// 0 or 1.
    Hardware(usize),
    /// OpenGL's, which is always empty.
    Gl,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DepthMode {
    #[default]
    On,
    Off,
    /// It hides pixels, and does not change.
    Locked,
}

#[derive(Default)]
pub struct DepthBuffer {
    pub mode: DepthMode,
    /// The reciprocal of each pixel's distance. It is empty when all are infinitely far.
    values: Vec<f32>,
}

impl DepthBuffer {
    pub fn clear(&mut self) {
        self.values.clear();
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum LayerState {
    #[default]
    Empty,
    Drawn,
    /// Its frame is complete, so the next drawing clears it.
    Shown,
}

pub struct Layers {
    /// From the back. A layer that is not listed is not shown.
    pub order: ArrayVec<Layer, 4>,
    states: [Cell<LayerState>; 2],
}

impl Layers {
    const DEFAULT_ORDER: [Layer; 4] =
        [Layer::Software, Layer::Hardware(0), Layer::Gl, Layer::Hardware(1)];

    /// Whether the screen is more than its software layer.
    pub(crate) fn is_in_use(&self) -> bool {
        self.states.iter().any(|state| state.get() != LayerState::Empty)
            || !self.order.contains(&Layer::Software)
    }

    /// Ends a frame. A layer that was not drawn on in it becomes empty.
    pub(crate) fn present(&self) {
        for state in &self.states {
            state.update(|it| {
                if it == LayerState::Drawn { LayerState::Shown } else { LayerState::Empty }
            });
        }
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self { order: Self::DEFAULT_ORDER.into(), states: Default::default() }
    }
}

/// When texels are interpolated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Smoothing {
    pub when_shrunk: bool,
    pub when_stretched: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct TriangleOptions {
    pub has_perspective: bool,
    /// Only a triangle whose corners appear clockwise, or only one whose corners do not, is drawn.
    pub required_clockwise: Option<bool>,
    pub smoothing: Smoothing,
}

/// A corner on the target: its x and y, and then the texel's x and y and 1, each over the distance.
type Projected = [f32; 5];

struct Rasterizer<'a> {
    texture: Texture<'a, u32>,
    /// Otherwise the texture's border continues.
    repeats: bool,
    options: TriangleOptions,
    target: &'a mut [u32],
    size: (usize, usize),
    depths: Option<(&'a mut [f32], DepthMode)>,
    blends: bool,
    /// What is set in a pixel that is not blended.
    forced_bits: u32,
}

impl Rasterizer<'_> {
    #[inline(always)]
    fn get_texel(&self, x: i32, y: i32) -> u32 {
        let to_index = |value: i32, side: usize| match value as usize {
            index if index < side => index,
            _ if self.repeats => value.rem_euclid(side as i32) as usize,
            _ => value.clamp(0, side as i32 - 1) as usize,
        };
        let Texture { pixels, width, height } = self.texture;
        pixels[to_index(y, height) * width + to_index(x, width)]
    }

    /// Whole numbers are the edges of texels.
    #[inline(always)]
    fn sample(&self, u: f32, v: f32, is_smooth: bool) -> u32 {
        if !is_smooth {
            return self.get_texel(u.floor() as i32, v.floor() as i32);
        }
        let split = |value: f32| {
            let fixed = ((value - 0.5) * 256.0).floor() as i32;
            (fixed >> 8, fixed as u32 & 255)
        };
        let ((x, weight_x), (y, weight_y)) = (split(u), split(v));
        let mix_row = |y| interpolate(self.get_texel(x, y), self.get_texel(x + 1, y), weight_x);
        interpolate(mix_row(y), mix_row(y + 1), weight_y)
    }

    /// Draws each pixel whose centre is in the triangle, or on its left or top edge.
    fn draw_triangle(&mut self, mut corners: [Projected; 3]) {
        let get_area = |[a, b, c]: [[f32; 2]; 3]| {
            (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
        };
        let area = get_area(corners.map(|it| [it[0], it[1]]));
        let TriangleOptions { required_clockwise, smoothing, .. } = self.options;
        if !area.is_normal() || required_clockwise == Some(area < 0.0) {
            return;
        }
        let texture_area = get_area(corners.map(|it| [it[2] / it[4], it[3] / it[4]]));
        let is_shrunk = texture_area.abs() > area.abs();
        let is_smooth = if is_shrunk { smoothing.when_shrunk } else { smoothing.when_stretched };

        corners.sort_by(|a, b| a[1].total_cmp(&b[1]));
        let [top, middle, bottom] = corners.map(|corner| corner.map(f64::from));
        let cut_edge = |from: [f64; 5], to: [f64; 5], y: f64| -> [f64; 5] {
            let fraction = (y - from[1]) / (to[1] - from[1]);
            std::array::from_fn(|index| from[index] + (to[index] - from[index]) * fraction)
        };
        let to_pixel = |edge: f64, side: usize| ((edge - 0.5).ceil() as usize).min(side);
        let (width, height) = self.size;
        for y in to_pixel(top[1], height)..to_pixel(bottom[1], height) {
            let center = y as f64 + 0.5;
            let (from, to) = if center < middle[1] { (top, middle) } else { (middle, bottom) };
            let (long, short) = (cut_edge(top, bottom, center), cut_edge(from, to, center));
            let (left, right) = if long[0] < short[0] { (long, short) } else { (short, long) };
            let (start, end) = (to_pixel(left[0], width), to_pixel(right[0], width));
            let steps = [2, 3, 4].map(|index| (right[index] - left[index]) / (right[0] - left[0]));
            let lead = start as f64 + 0.5 - left[0];
            let firsts = [0, 1, 2].map(|index| (left[index + 2] + steps[index] * lead) as f32);
            let span = y * width + start..y * width + end;
            self.draw_span(span, firsts, steps.map(|step| step as f32), is_smooth);
        }
    }

    fn draw_span(
        &mut self,
        span: std::ops::Range<usize>,
        firsts: [f32; 3],
        steps: [f32; 3],
        is_smooth: bool,
    ) {
        for (offset, index) in span.enumerate() {
            let [u, v, nearness] =
                [0, 1, 2].map(|it| firsts[it] + steps[it] * offset as i32 as f32);
            if self.depths.as_ref().is_some_and(|(depths, _)| nearness <= depths[index]) {
                continue;
            }
            let distance = nearness.recip();
            let color = self.sample(u * distance, v * distance, is_smooth);
            self.target[index] = match color >> 24 {
                _ if !self.blends => color | self.forced_bits,
                0 => continue,
                255 => color,
                _ => blend(self.target[index], color),
            };
            if let Some((depths, DepthMode::On)) = &mut self.depths {
                depths[index] = nearness;
            }
        }
    }

    /// The eye is at the origin and looks down the negative z axis, with y upwards.
    fn draw_in_perspective(&mut self, vertices: [Vertex; 3]) {
        let (width, height) = (self.size.0 as f32, self.size.1 as f32);
        let vertical_angle = std::f32::consts::FRAC_PI_2 * (height / width).min(1.0);
        let focal_length = height / 2.0 / (vertical_angle / 2.0).tan();
        let project = |[x, y, z, u, v]: [f32; 5]| {
            let nearness = -1.0 / z;
            let (x, y) = (x * focal_length * nearness, y * focal_length * nearness);
            [
                width / 2.0 + x,
                height / 2.0 - y,
                (u + 0.5) * nearness,
                (v + 0.5) * nearness,
                nearness,
            ]
        };
        let corners = vertices.map(|Vertex { texel: [u, v], position: [x, y, z] }| [x, y, z, u, v]);
        let mut polygon = ArrayVec::<Projected, 4>::new();
        for (from, to) in (0..3).map(|index| (corners[index], corners[(index + 1) % 3])) {
            if from[2] <= -NEAR_DISTANCE {
                polygon.push(project(from));
            }
            if (from[2] <= -NEAR_DISTANCE) != (to[2] <= -NEAR_DISTANCE) {
                let fraction = (-NEAR_DISTANCE - from[2]) / (to[2] - from[2]);
                let cut = std::array::from_fn(|it| from[it] + (to[it] - from[it]) * fraction);
                polygon.push(project(cut));
            }
        }
        for index in 2..polygon.len() {
            self.draw_triangle([polygon[0], polygon[index - 1], polygon[index]]);
        }
    }
}

impl Machine {
    /// Hardware layer 0 or 1, ready to be drawn on.
    pub fn prepare_layer(&mut self, index: usize) -> Result<ImageId> {
        let (id, size) = (ImageId::from_layer(index), self.get_screen_size());
        let is_drawn = self.images.layers.states[index].get() == LayerState::Drawn;
        match self.images.find_mut(id) {
            Some(image) if image.get_size() == size => {
                if !is_drawn {
                    (get_kernels().fill)(image.get_argb_pixels().unwrap_or_default(), 0);
                    image.depth_buffer.iter_mut().for_each(DepthBuffer::clear);
                }
            }
            old => {
                let mode = old.and_then(|image| Some(image.depth_buffer.as_ref()?.mode));
                let mut image = Image::new(Format::Argb, size, self.images.hooks)?;
                image.depth_buffer =
                    Some(DepthBuffer { mode: mode.unwrap_or_default(), values: Vec::new() });
                self.images.slots[index] = Some(Box::new(image));
            }
        }
        self.images.layers.states[index].set(LayerState::Drawn);
        Ok(id)
    }

    /// Turns a 32-bit image into a hardware image.
    pub fn make_hardware(&mut self, id: ImageId) {
        let image = &mut self.images[id];
        image.view = super::Viewport::new(image.width, image.height);
        (image.depth_buffer, image.style.blends) = (Some(DepthBuffer::default()), true);
    }

    pub fn get_depth_buffer(&mut self, id: ImageId) -> Option<&mut DepthBuffer> {
        self.images[id].depth_buffer.as_mut()
    }

    /// Both are hardware images.
    fn with_rasterizer(
        &mut self,
        (source, target): (ImageId, ImageId),
        options: TriangleOptions,
        body: impl FnOnce(&mut Rasterizer),
    ) {
        let ((width, height), blends) =
            (self.images[source].get_size(), self.images[source].style.blends);
        self.with_source_pixels(source, target, |machine, pixels| {
            let image = &mut machine.images[target];
            let (Pixels::Argb(pixels), Pixels::Argb(target_pixels)) = (pixels, &mut image.pixels)
            else {
                return;
            };
            let depth_buffer = image.depth_buffer.as_mut();
            let depths = depth_buffer
                .filter(|buffer| options.has_perspective && buffer.mode != DepthMode::Off)
                .map(|buffer| {
                    buffer.values.resize(target_pixels.len(), 0.0);
                    (&mut buffer.values[..], buffer.mode)
                });
            body(&mut Rasterizer {
                texture: Texture { pixels, width, height },
                repeats: true,
                options,
                target: target_pixels,
                size: (image.width, image.height),
                depths,
                blends: blends && image.style.blends,
                forced_bits: if target.is_layer() { OPAQUE } else { 0 },
            });
        });
    }

    /// `_MAPTRIANGLE` between hardware images.
    pub fn map_hardware_triangle(
        &mut self,
        source: ImageId,
        target: ImageId,
        vertices: [Vertex; 3],
        options: TriangleOptions,
    ) {
        self.with_rasterizer((source, target), options, |rasterizer| {
            if options.has_perspective {
                return rasterizer.draw_in_perspective(vertices);
            }
            rasterizer.draw_triangle(vertices.map(
                |Vertex { texel: [u, v], position: [x, y, _] }| {
                    [x + 0.5, y + 0.5, u + 0.5, v + 0.5, 1.0]
                },
            ));
        });
    }

    /// `_PUTIMAGE` between hardware images, with bilinear filtering.
    pub(super) fn put_smoothed(
        &mut self,
        (source, from): (ImageId, Corners),
        (target, to): (ImageId, Corners),
    ) {
        let to_edges = |first: i32, second: i32| {
            [first as f32 + f32::from(first > second), second as f32 + f32::from(first <= second)]
        };
        let (u, v) = (to_edges(from.0.0, from.1.0), to_edges(from.0.1, from.1.1));
        let (x, y) = (to_edges(to.0.0, to.1.0), to_edges(to.0.1, to.1.1));
        let get_corner = |across: usize, down: usize| [x[across], y[down], u[across], v[down], 1.0];
        let smoothing = Smoothing { when_shrunk: true, when_stretched: true };
        let options = TriangleOptions { smoothing, ..TriangleOptions::default() };
        self.with_rasterizer((source, target), options, |rasterizer| {
            rasterizer.repeats = false;
            for corner in [get_corner(1, 0), get_corner(0, 1)] {
                rasterizer.draw_triangle([get_corner(0, 0), corner, get_corner(1, 1)]);
            }
        });
    }

    /// The layers in their order, given the pixels of the `software` one. This ends the frame of
    /// a program that does not use `_DISPLAY`.
    pub(crate) fn compose_layers(&self, mut software: Vec<u32>) -> Vec<u32> {
        let Layers { order, states } = &self.images.layers;
        // The backmost layer is opaque.
        let mut composed = match order.first() {
            Some(Layer::Software) => std::mem::take(&mut software),
            _ => vec![OPAQUE; software.len()],
        };
        for &layer in order {
            match layer {
                Layer::Software if !software.is_empty() => {
                    (get_kernels().blend_row)(&mut composed, &software);
                }
                Layer::Hardware(index) if states[index].get() != LayerState::Empty => {
                    states[index].set(LayerState::Shown);
                    if let Pixels::Argb(colors) = &self.images[ImageId::from_layer(index)].pixels
                        && colors.len() == composed.len()
                    {
                        compose_premultiplied(&mut composed, colors);
                    }
                }
                Layer::Software | Layer::Hardware(_) | Layer::Gl => {}
            }
        }
        composed
    }
}

fn compose_premultiplied(pixels: &mut [u32], colors: &[u32]) {
    for (pixel, &color) in pixels.iter_mut().zip(colors) {
        // No channel of `color` exceeds its alpha, so no sum carries.
        *pixel = interpolate(*pixel, 0, color >> 24).wrapping_add(color);
    }
}
