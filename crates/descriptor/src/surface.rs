//! A mesh streamed through the vector kernels.

use glam::Vec3;
use rayon::prelude::*;
use shapeseek_mesh::Mesh;
use shapeseek_raster::{Batch, LANES};
use shapeseek_simd::{dispatch, level};

/// Triangles in a run: it fits the cache, and `f32` sums over it keep six digits. The length is
/// fixed so that sums do not depend on the thread count.
const RUN: usize = 8192;

/// A mesh, moved and scaled to about unit size.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    /// The mesh as it was given.
    pub mesh: &'a Mesh,
    /// The point that becomes zero, relative to the mesh's origin.
    pub centre: Vec3,
    /// What lengths are then multiplied by.
    pub scale: f32,
}

impl Surface<'_> {
    /// Calls `job` on each run of triangles, on all cores, and returns its answers in order.
    pub fn map_runs<T: Send>(&self, job: impl Fn(&[Batch]) -> T + Sync) -> Vec<T> {
        self.mesh.triangles().par_chunks(RUN).map(|run| job(&self.gather(run))).collect()
    }

    /// Calls `job` on each run of triangles in turn.
    pub fn for_each_run(&self, mut job: impl FnMut(&[Batch])) {
        self.mesh.triangles().chunks(RUN).for_each(|run| job(&self.gather(run)));
    }

    /// The triangles in blocks of a few megabytes, for jobs that share each among the cores.
    pub(crate) fn blocks(&self) -> impl DoubleEndedIterator<Item = Vec<Batch>> {
        self.mesh.triangles().chunks(8 * RUN).map(|block| self.gather(block))
    }

    fn gather(&self, triangles: &[[u32; 3]]) -> Vec<Batch> {
        let mut batches = Vec::with_capacity(triangles.len().div_ceil(LANES));
        dispatch!(level(), _ => for some in triangles.chunks(LANES) {
            batches.push(Batch::gather(self.mesh.offsets(), some).normalised(self.centre, self.scale));
        });
        batches
    }
}
