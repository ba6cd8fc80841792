//! Drawing with the graphics pipeline.

use ash::vk;
use bytemuck::Pod;
use glam::UVec2;

use super::commands::Indirect;
use super::pipelines::{Formats, Key};
use super::{Commands, Graphics, Image};
use crate::error::Result;

/// What an attachment holds when a pass begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Load {
    Keep,
    /// Zeros, which for depth is the far plane.
    Clear,
}

/// What a pass draws into. A pass may have no attachment, and write from its fragment shader.
#[derive(Clone, Copy)]
pub(crate) struct Attachments<'a> {
    pub size: UVec2,
    pub color: Option<(&'a Image, Load)>,
    pub depth: Option<(&'a Image, Load)>,
}

/// An open pass. Nothing can be declared inside it, so all that its draws use is declared before.
pub(crate) struct RenderPass<'a> {
    pub(super) commands: &'a Commands,
    pub(super) formats: Formats,
    size: UVec2,
}

impl Commands {
    /// Runs `draw` inside a pass over the whole of its attachments.
    pub fn render(&mut self, attachments: Attachments, draw: impl FnOnce(&RenderPass) -> Result<()>) -> Result<()> {
        let both = [attachments.color, attachments.depth];
        let [color, depth] = both.map(|attachment| {
            let (image, load) = attachment?;
            assert!(image.size().cmpge(attachments.size).all() && image.desc().mip_levels == 1);
            self.declare_write(&image.backing.last_use);
            let load = if load == Load::Clear { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
            let info =
                vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(vk::ImageLayout::GENERAL);
            Some(info.load_op(load).store_op(vk::AttachmentStoreOp::STORE))
        });
        self.begin_pass();
        self.bind_sets(vk::PipelineBindPoint::GRAPHICS);

        let (size, formats) =
            (attachments.size, both.map(|it| it.map_or(vk::Format::UNDEFINED, |(image, _)| image.desc().format)));
        let area = vk::Extent2D { width: size.x, height: size.y }.into();
        let mut info =
            vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(color.as_slice());
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        let viewport = vk::Viewport::default().width(size.x as f32).height(size.y as f32).max_depth(1.0);
        // SAFETY: the buffer is recording, and the area lies inside the attachments.
        unsafe {
            self.device.raw.cmd_begin_rendering(self.raw, &info);
            self.device.raw.cmd_set_viewport(self.raw, 0, &[viewport]);
        }
        let pass = RenderPass { commands: self, formats, size };
        pass.scissor(UVec2::ZERO, size);
        let drawn = draw(&pass);
        // SAFETY: the pass is open.
        unsafe { self.device.raw.cmd_end_rendering(self.raw) };
        drawn
    }
}

impl RenderPass<'_> {
    /// Sets the pipeline and push constants of the draws that follow.
    pub fn bind<T: Pod>(&self, state: &Graphics, push: &T) -> Result<()> {
        let Commands { device, raw, .. } = self.commands;
        let pipeline = self.commands.pipeline(Key::Graphics(*state, self.formats))?;
        // SAFETY: the pipeline was made for this pass's formats.
        unsafe { device.raw.cmd_bind_pipeline(*raw, vk::PipelineBindPoint::GRAPHICS, pipeline) };
        self.commands.push(push);
        Ok(())
    }

    /// Keeps the draws that follow between two corners.
    pub fn scissor(&self, min: UVec2, max: UVec2) {
        let (min, max) = (min.min(self.size), max.min(self.size));
        let size = max.saturating_sub(min);
        let offset = vk::Offset2D { x: min.x as i32, y: min.y as i32 };
        let area = vk::Rect2D { offset, extent: vk::Extent2D { width: size.x, height: size.y } };
        // SAFETY: the area lies inside the pass.
        unsafe { self.commands.device.raw.cmd_set_scissor(self.commands.raw, 0, &[area]) };
    }

    pub fn draw(&self, vertices: u32, instances: u32) {
        // SAFETY: callers bind a pipeline first.
        unsafe { self.commands.device.raw.cmd_draw(self.commands.raw, vertices, instances, 0, 0) };
    }

    /// Runs `count` draws of four words each, from `offset` on.
    pub fn draw_indirect(&self, arguments: Indirect, offset: usize, count: u32) {
        // SAFETY: callers bind a pipeline first, and the buffer is retired only after this recording.
        unsafe { self.commands.device.raw.cmd_draw_indirect(self.commands.raw, arguments.0, offset as u64, count, 16) };
    }
}
