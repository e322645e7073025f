//! From plain distances to the ones that a search shows and sorts by.
//!
//! The nearest models, with each group of copies taken once, make the neighbourhood that is
//! re-ranked. Everything else is placed by its plain distance on a scale that runs through the
//! neighbourhood's results, so one rising number orders the whole library.

use super::diffusion::diffused;

/// How many distinct models around the query are re-ranked.
const NEIGHBOURHOOD: usize = 256;

/// A node with this many copies has the rest of them found in one sweep.
const CROWD: usize = 8;

/// Plain distances between the candidates of a search, which are numbered from the nearest.
pub trait Distances {
    /// The row-major matrix among the first `count` candidates.
    fn matrix(&self, count: usize) -> Vec<f32>;

    /// The distances from one candidate to some others.
    fn row(&self, from: usize, to: &[usize]) -> Vec<f32>;
}

/// The distances to show for one query. The default leaves them plain.
#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// For each candidate up to the last of the neighbourhood.
    shown: Vec<f32>,
    /// Plain and shown distances of equal rank, both rising.
    scale: Vec<(f32, f32)>,
    starved: bool,
}

impl Ranking {
    /// How many candidates it usually takes to fill the neighbourhood.
    pub const USUAL_CANDIDATES: usize = 2 * NEIGHBOURHOOD;
    /// How many candidates are looked through at most, where nearly all are copies.
    pub const MOST_CANDIDATES: usize = 64 * Self::USUAL_CANDIDATES;

    /// Ranks candidates whose `plain` distances from the query rise.
    pub fn new(plain: &[f32], between: &impl Distances, copy_distance: f32) -> Self {
        let plain = &plain[..plain.len().min(Self::MOST_CANDIDATES)];
        let nodes = Nodes::gather(plain, between, copy_distance);
        let mut reranked = diffused(nodes.rows(plain), copy_distance);
        let shown = nodes.of_candidate.iter().zip(plain);
        let shown = shown.map(|(node, &plain)| node.map_or(plain, |node| reranked[node])).collect();

        reranked.sort_unstable_by(f32::total_cmp);
        let ranked = nodes.leaders.iter().map(|&leader| plain[leader]).zip(reranked);
        let scale = std::iter::once((copy_distance, copy_distance)).chain(ranked).collect();
        let starved = nodes.leaders.len() < NEIGHBOURHOOD && plain.len() < Self::MOST_CANDIDATES;
        Self { shown, scale, starved }
    }

    /// Whether more candidates, if there are any, would have joined the neighbourhood.
    pub fn wants_more(&self) -> bool {
        self.starved
    }

    /// The distance to show for the candidate numbered `candidate`.
    pub fn shown(&self, candidate: usize, plain: f32) -> f32 {
        self.shown.get(candidate).copied().unwrap_or_else(|| self.placed(plain))
    }

    /// The distance to show for something outside the neighbourhood. It rises with `plain`.
    pub fn placed(&self, plain: f32) -> f32 {
        let after = self.scale.partition_point(|&(knot, _)| knot <= plain);
        let Some(&(low, low_shown)) = self.scale[..after].last() else { return plain };
        match self.scale.get(after) {
            None => low_shown + (plain - low),
            Some(&(high, high_shown)) => (low_shown
                + (plain - low) / (high - low) * (high_shown - low_shown))
                .min(high_shown),
        }
    }
}

/// The distance that a search would show for each of some models, given their plain distances
/// `to_query`. The query itself may be among them. `between` gives their distances to one another,
/// once they are put in some order.
pub fn reranked<D: Distances>(
    to_query: &[f32],
    copy_distance: f32,
    between: impl FnOnce(Vec<usize>) -> D,
) -> Vec<f32> {
    let mut order: Vec<usize> = (0..to_query.len()).collect();
    order.sort_by(|&a, &b| to_query[a].total_cmp(&to_query[b]));
    let plain: Vec<f32> = order.iter().map(|&model| to_query[model]).collect();
    let ranking = Ranking::new(&plain, &between(order.clone()), copy_distance);
    let mut shown = vec![0.0; order.len()];
    for (candidate, &model) in order.iter().enumerate() {
        shown[model] = ranking.shown(candidate, plain[candidate]);
    }
    shown
}

/// Distances that are looked up one pair at a time.
pub struct Pairwise<F>(pub F);

impl<F: Fn(usize, usize) -> f32> Distances for Pairwise<F> {
    fn matrix(&self, count: usize) -> Vec<f32> {
        (0..count * count).map(|at| self.0(at / count, at % count)).collect()
    }

    fn row(&self, from: usize, to: &[usize]) -> Vec<f32> {
        to.iter().map(|&to| self.0(from, to)).collect()
    }
}

/// The neighbourhood: groups of copies, each led by its member nearest to the query.
#[derive(Default)]
struct Nodes {
    /// The candidate that leads each node.
    leaders: Vec<usize>,
    /// Each node's distances to the nodes before it.
    to_earlier: Vec<Vec<f32>>,
    /// The node of each candidate looked at. Copies of the query have none.
    of_candidate: Vec<Option<usize>>,
}

impl Nodes {
    fn gather(plain: &[f32], between: &impl Distances, copy_distance: f32) -> Self {
        // Without copies, this one matrix is all that has to be measured.
        let block = plain.len().min(NEIGHBOURHOOD);
        let matrix = between.matrix(block);
        let (mut nodes, mut sizes) = (Self::default(), Vec::new());
        let mut swept = vec![None; plain.len()];
        for candidate in 0..plain.len() {
            if nodes.leaders.len() == NEIGHBOURHOOD {
                break;
            }
            if plain[candidate] < copy_distance || swept[candidate].is_some() {
                nodes.of_candidate.push(swept[candidate]);
                continue;
            }
            let row: Vec<f32> = if candidate < block {
                nodes.leaders.iter().map(|&leader| matrix[candidate * block + leader]).collect()
            } else {
                between.row(candidate, &nodes.leaders)
            };
            let node = row.iter().position(|&distance| distance < copy_distance);
            let node = node.unwrap_or_else(|| {
                nodes.leaders.push(candidate);
                nodes.to_earlier.push(row);
                sizes.push(0);
                sizes.len() - 1
            });
            nodes.of_candidate.push(Some(node));
            sizes[node] += 1;
            if sizes[node] == CROWD {
                // By the triangle inequality, copies of the leader are about as far as it is.
                let leader = nodes.leaders[node];
                let end = plain.partition_point(|&far| far < plain[leader] + copy_distance);
                let later: Vec<usize> = (candidate + 1..end).collect();
                for (&other, distance) in later.iter().zip(between.row(leader, &later)) {
                    swept[other] = swept[other].or((distance < copy_distance).then_some(node));
                }
            }
        }
        nodes
    }

    /// The distances among the query, in row 0, and the nodes.
    fn rows(&self, plain: &[f32]) -> Vec<Vec<f32>> {
        let count = self.leaders.len() + 1;
        let mut rows = vec![vec![0.0; count]; count];
        for (i, (&leader, earlier)) in (1..).zip(self.leaders.iter().zip(&self.to_earlier)) {
            for (j, &distance) in std::iter::once(&plain[leader]).chain(earlier).enumerate() {
                (rows[i][j], rows[j][i]) = (distance, distance);
            }
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COPY: f32 = 0.01;
    type Point = [f32; 6];

    fn scattered(count: usize) -> Vec<Point> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..count).map(|_| std::array::from_fn(|_| random.f32())).collect()
    }

    fn distance(a: &Point, b: &Point) -> f32 {
        a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
    }

    /// The plain and shown distances from the first point.
    fn ranked(points: &[Point]) -> (Vec<f32>, Vec<f32>) {
        let plain: Vec<f32> = points.iter().map(|point| distance(&points[0], point)).collect();
        let shown = reranked(&plain, COPY, |order| {
            Pairwise(move |a: usize, b: usize| distance(&points[order[a]], &points[order[b]]))
        });
        (plain, shown)
    }

    #[test]
    fn the_query_is_first_in_a_library_of_any_size() {
        for size in [1, 2, 5, 50, 3 * NEIGHBOURHOOD] {
            let (_, shown) = ranked(&scattered(size));
            assert_eq!(shown[0], 0.0);
            assert!(shown[1..].iter().all(|&shown| shown >= COPY && shown.is_finite()));
        }
    }

    #[test]
    fn hundreds_of_copies_change_nothing_else() {
        let points = scattered(2 * NEIGHBOURHOOD);
        let (plain, alone) = ranked(&points);
        let nearest = (1..points.len()).min_by(|&a, &b| plain[a].total_cmp(&plain[b])).unwrap();
        for copied in [0, nearest] {
            let (_, crowded) = ranked(&[points.clone(), vec![points[copied]; 300]].concat());
            assert_eq!(crowded[..points.len()], alone);
            assert!(crowded[points.len()..].iter().all(|&shown| shown == alone[copied]));
        }
    }

    #[test]
    fn models_past_the_neighbourhood_follow_in_plain_order() {
        let (plain, shown) = ranked(&scattered(2 * NEIGHBOURHOOD));
        let mut order: Vec<usize> = (0..plain.len()).collect();
        order.sort_by(|&a, &b| plain[a].total_cmp(&plain[b]));
        let shown: Vec<f32> = order.iter().map(|&model| shown[model]).collect();
        let (near, far) = shown.split_at(NEIGHBOURHOOD + 1);
        assert!(!near.is_sorted(), "the neighbourhood is re-ranked");
        assert!(far.is_sorted() && near.iter().all(|&near| near <= far[0]));
    }
}
