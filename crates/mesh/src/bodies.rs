//! The connected pieces of a mesh.

use crate::Mesh;
use crate::weld::weld;

/// A division of a mesh's triangles into groups.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labels {
    /// Each triangle's group, counted from 0.
    pub of_triangle: Vec<u32>,
    /// How many groups there are.
    pub count: usize,
}

impl Labels {
    /// The triangles of each group, in their order in the mesh.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.count];
        for (triangle, &label) in self.of_triangle.iter().enumerate() {
            groups[label as usize].push(triangle);
        }
        groups
    }
}

impl Mesh {
    /// Groups the triangles that are linked by corners at the same place, in order of appearance.
    pub fn body_labels(&self) -> Labels {
        let (places, place_of) = weld(self.offsets(), self.triangles().len());
        let mut sets = DisjointSets((0..places.len() as u32).collect());
        for triangle in self.triangles() {
            sets.unite(triangle.map(|i| place_of[i as usize]));
        }
        let (mut label_of_root, mut count) = (vec![None; places.len()], 0);
        let label = |triangle: &[u32; 3]| {
            let root = sets.root(place_of[triangle[0] as usize]);
            *label_of_root[root as usize].get_or_insert_with(|| {
                count += 1;
                count - 1
            })
        };
        let of_triangle = self.triangles().iter().map(label).collect();
        Labels { of_triangle, count: count as usize }
    }

    /// One mesh for each group of [`Self::body_labels`].
    pub fn bodies(&self) -> Vec<Mesh> {
        self.body_labels().groups().into_iter().filter_map(|group| self.subset(group)).collect()
    }
}

/// Union-find with path halving: each element's parent.
struct DisjointSets(Vec<u32>);

impl DisjointSets {
    fn root(&mut self, mut element: u32) -> u32 {
        loop {
            let parent = self.0[element as usize];
            let grandparent = self.0[parent as usize];
            if parent == grandparent {
                return parent;
            }
            self.0[element as usize] = grandparent;
            element = grandparent;
        }
    }

    fn unite(&mut self, [a, b, c]: [u32; 3]) {
        let roots = [self.root(a), self.root(b), self.root(c)];
        let lowest = roots[0].min(roots[1]).min(roots[2]);
        for root in roots {
            self.0[root as usize] = lowest;
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Vec3};

    use super::*;

    #[test]
    fn corners_at_one_place_weld_and_link_bodies() {
        let soup = [[0.0, 1.0, 2.0], [7.0, 8.0, 9.0], [-0.0, 3.0, 4.0]];
        let offsets = soup.as_flattened().iter().map(|&x| Vec3::new(x, x * x, 0.0)).collect();
        let mesh = Mesh::new(DVec3::ZERO, offsets, vec![[0, 1, 2], [3, 4, 5], [6, 7, 8]]).unwrap();
        assert_eq!((mesh.welded().offsets().len(), mesh.welded().area()), (8, mesh.area()));
        assert_eq!(mesh.body_labels(), Labels { of_triangle: vec![0, 1, 0], count: 2 });
        assert_eq!(mesh.bodies().iter().map(Mesh::area).collect::<Vec<_>>(), [7.0, 1.0]);
    }
}
