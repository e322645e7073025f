//! The descriptors that can be scored: the product's, ranked as a search ranks them, and the
//! paper's.

use std::cell::LazyCell;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shapeseek::Descriptor;
use shapeseek_deep::{Embedding, Network, Weights};
use shapeseek_descriptor::rerank::{Pairwise, reranked};
use shapeseek_eval::methods::{Baseline, Dbs, DbsOptions, Evaluator, Reading};
use shapeseek_eval::{Matrix, Models};

use crate::Context;
use crate::library::WeightsOption;

/// What `--descriptor` names.
#[derive(Clone, Copy)]
pub enum Method {
    Product(Descriptor),
    Baseline(Baseline),
}

/// Variations on the descriptors.
#[derive(clap::Args)]
#[command(next_help_heading = "Descriptors")]
pub struct MethodOptions {
    /// For dbs-plus and deep: rank by plain distance
    #[arg(long)]
    no_rerank: bool,
    /// For dbs: use an index's targets and bandwidths, and do not fit them on the models
    #[arg(long)]
    fixed_targets: bool,
    /// For dbs: take the directions of T and SI to be the tangent and its differential
    #[arg(long)]
    literal: bool,
    /// For dbs: how to sum kernels
    #[arg(long, value_enum, default_value_t)]
    evaluator: EvaluatorName,
    #[command(flatten)]
    weights: WeightsOption,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum EvaluatorName {
    /// Exactly, as a matrix product, which is also the faster
    #[default]
    Separable,
    /// By the improved fast Gauss transform, as in the paper
    Ifgt,
}

impl MethodOptions {
    /// Every descriptor as it ships.
    pub fn usual(weights: WeightsOption) -> Self {
        Self {
            no_rerank: false,
            fixed_targets: false,
            literal: false,
            evaluator: EvaluatorName::default(),
            weights,
        }
    }

    fn dbs(&self) -> DbsOptions {
        let reading = if self.literal { Reading::Literal } else { Reading::Foot };
        let evaluator = match self.evaluator {
            EvaluatorName::Separable => Evaluator::Separable,
            EvaluatorName::Ifgt => Evaluator::FastGauss,
        };
        DbsOptions {
            tangent: reading,
            second_order: reading,
            evaluator,
            fixed_targets: self.fixed_targets,
        }
    }

    fn network(&self, context: &Context) -> Result<Network> {
        let weights = self.weights.weights.clone().map_or(Weights::Hub, Weights::Folder);
        let bar = LazyCell::new(|| context.progress("Downloading weights", 0));
        let show = |done, total| {
            bar.set_length(total);
            bar.set_position(done);
        };
        Ok(Network::load(&weights, &show)?)
    }
}

impl Method {
    fn all() -> impl Iterator<Item = Self> {
        Descriptor::ALL.map(Self::Product).into_iter().chain(Baseline::ALL.map(Self::Baseline))
    }

    pub fn parser() -> impl TypedValueParser<Value = Self> {
        let named = |name: String| Self::all().find(|method| method.name() == name);
        PossibleValuesParser::new(Self::all().map(Self::name))
            .map(move |name| named(name).expect("it is one of the possible values"))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Product(descriptor) => descriptor.name(),
            Self::Baseline(baseline) => baseline.name(),
        }
    }

    /// What each query ranks the others by.
    pub fn distances(
        self,
        models: &mut Models,
        options: &MethodOptions,
        context: &Context,
    ) -> Result<Matrix> {
        Ok(match self {
            Self::Baseline(baseline) => baseline.distances(models),
            Self::Product(Descriptor::Dbs) => Dbs::of(models).distances(models, options.dbs()),
            Self::Product(descriptor) => {
                let network = (descriptor == Descriptor::Deep).then(|| options.network(context));
                as_searched(descriptor, network.transpose()?.as_ref(), !options.no_rerank, models)
            }
        })
    }
}

/// What an index holds of a model.
struct Described {
    code: Vec<u8>,
    embedding: Option<Box<Embedding>>,
}

/// The distances that a search shows, from the same matcher and the same re-ranking.
fn as_searched(
    descriptor: Descriptor,
    network: Option<&Network>,
    rerank: bool,
    models: &mut Models,
) -> Matrix {
    let geometric = descriptor.geometric();
    let described = models.describe(descriptor.name(), |mesh| {
        let code = geometric.describe(mesh)?;
        Ok(Described { code, embedding: network.map(|network| network.embed(mesh).into()) })
    });
    let (queries, separate) = models.sets(&described);
    let gallery = separate.unwrap_or(queries);
    let codes: Vec<&[u8]> = gallery.iter().map(|model| &model.code[..]).collect();
    let plain_from = |rows: &[Described]| {
        models.matrix("Comparing", rows.len(), |row| {
            let joined = |(plain, other): (f32, &Described)| {
                let embeddings = rows[row].embedding.as_ref().zip(other.embedding.as_ref());
                embeddings.map_or(plain, |(ours, theirs)| ours.joined_distance(theirs, plain))
            };
            let plain = geometric.matcher(&rows[row].code).distances(&codes);
            plain.into_iter().zip(gallery).map(joined).collect()
        })
    };
    let plain = plain_from(queries);
    if !rerank {
        return plain;
    }
    let within_gallery = separate.map(plain_from);
    let between = within_gallery.as_ref().unwrap_or(&plain);
    models.matrix("Re-ranking", queries.len(), |row| {
        reranked(plain.row(row), geometric.copy_distance(), |order| {
            Pairwise(move |a: usize, b: usize| between.row(order[a])[order[b]])
        })
    })
}
