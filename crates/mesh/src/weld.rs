//! Merging vertices that stand at exactly the same place.

use glam::Vec3;

const VACANT: u32 = u32::MAX;

/// The distinct positions in order of first appearance, and each vertex's index among them.
///
/// Room is first made for the positions of a closed surface of so many `triangles`.
pub(crate) fn weld(vertices: &[Vec3], triangles: usize) -> (Vec<Vec3>, Vec<u32>) {
    let expected = vertices.len().min(triangles / 2 + 2);
    let mut distinct: Vec<Vec3> = Vec::with_capacity(expected);
    // Open addressing over bare indices keeps the table at 4 bytes a slot, at least half of them vacant.
    let mut table = vec![VACANT; (2 * expected).next_power_of_two()];
    let index_of = |&vertex: &Vec3| {
        if 2 * distinct.len() >= table.len() {
            table = vec![VACANT; 2 * table.len()];
            for (index, &known) in distinct.iter().enumerate() {
                *slot_of(known, &mut table, &distinct) = index as u32;
            }
        }
        let slot = slot_of(vertex, &mut table, &distinct);
        if *slot == VACANT {
            *slot = distinct.len() as u32;
            distinct.push(vertex);
        }
        *slot
    };
    let indices = vertices.iter().map(index_of).collect();
    (distinct, indices)
}

/// The slot that has `vertex`, or else the vacant one where it belongs.
#[inline(always)]
fn slot_of<'a>(vertex: Vec3, table: &'a mut [u32], distinct: &[Vec3]) -> &'a mut u32 {
    let mut slot = (hash(vertex) >> (64 - table.len().ilog2())) as usize;
    while table[slot] != VACANT && distinct[table[slot] as usize] != vertex {
        slot = (slot + 1) & (table.len() - 1);
    }
    &mut table[slot]
}

/// Only the high bits are well mixed.
fn hash(vertex: Vec3) -> u64 {
    // Adding zero turns -0 into +0, which it equals.
    let [x, y, z] = (vertex + 0.0).to_array().map(|c| u64::from(c.to_bits()));
    let mixed = (x << 32 | y).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 32 ^ z).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}
