//! A search as one picture.

use rayon::prelude::*;
use shapeseek_deep::Picture;
use shapeseek_render::{Cell, Colour, Image, Sheet};

use super::portrait::{SIZE, portrait};
use crate::{Address, Hit, Library, Query};

/// Beyond this many pictures a sheet is too large to open, and the rest are left off.
const MOST_CELLS: usize = 600;

impl Library {
    /// A contact sheet of searches: each query, then its results, with ranks, names and distances.
    /// Each search starts a row. A file that cannot be read any longer leaves an empty picture.
    pub fn contact_sheet(&self, searches: &[(&Address, Vec<Hit>)]) -> Image {
        let longest = searches.iter().map(|(_, hits)| 1 + hits.len()).max().unwrap_or(1);
        // The rows are as even as they can be.
        let columns = longest.div_ceil(longest.div_ceil(6));
        let mut cells = Vec::new();
        for (query, hits) in searches {
            let Some(room) = MOST_CELLS.checked_sub(cells.len() + 1) else { break };
            cells.push(Cell {
                image: self.query_picture(query).unwrap_or_else(blank),
                caption: vec!["Query".to_owned(), query.to_string()],
            });
            cells.par_extend(hits.par_iter().take(room).enumerate().map(|(nth, hit)| {
                let read = self.read(&hit.model);
                let title = format!("{}. at distance {:.3}", nth + 1, hit.distance);
                Cell {
                    image: read.map_or_else(|_| blank(), |read| portrait(&read, Colour::MODEL)),
                    caption: vec![title, hit.model.location.to_string()],
                }
            }));
            let gap = Cell { image: Image::filled(0, 0, Colour::WHITE), caption: Vec::new() };
            cells.resize(cells.len().next_multiple_of(columns), gap);
        }
        Sheet { cells, columns }.draw()
    }

    fn query_picture(&self, query: &Address) -> Option<Image> {
        // A pipe has been used up by the search.
        query.file.is_file().then_some(())?;
        if Query::Address(query).is_picture() {
            let picture = Picture::decode(&std::fs::read(&query.file).ok()?).ok()?;
            return Some(picture.fitted(SIZE[0], SIZE[1]));
        }
        Some(portrait(&self.reader_of(query).open(query).ok()?, Colour::QUERY))
    }
}

fn blank() -> Image {
    Image::from_fn(SIZE[0], SIZE[1], |_, _| [0; 4])
}
