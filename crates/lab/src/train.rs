//! `gerenuk-lab train`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::value_parser;
use gerenuk_eval::{lookout::Lookout, nnue::Parameters};
use gerenuk_learn::{Dataset, glimpse};

use crate::{
    course::Course,
    device::DeviceChoice,
    models,
    recipe::{RecipeFlags, parse_share},
};

/// Train a network on self-play games.
///
/// After each epoch it saves FILE.checkpoint. Run it again to finish an interrupted run.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gerenuk-lab train games --width 128 --epochs 10 --out my.nnue")]
pub struct Arguments {
    /// Shards, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// nnue or a network file to carry on from, which may grow [default: random weights]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    recipe: RecipeFlags,
    /// What a later change of the score adds to a target, for each ply that it lies ahead; less is
    /// less noisy, which suits few games
    #[arg(long, default_value_t = Dataset::USUAL_LAMBDA, value_parser = parse_share)]
    lambda: f32,
    /// First train a tutor for this many passes, and learn from its scores, which bear more
    /// epochs and a higher rate than those of few games
    #[arg(long, value_name = "N", requires = "from", value_parser = value_parser!(u32).range(1..))]
    tutor_epochs: Option<u32>,
    /// Keep the lookout of --from, and learn only what the two get wrong together
    #[arg(long, requires = "from")]
    keep_lookout: bool,
    /// Files of `data glimpse`, or folders of them, to learn from as well
    #[arg(long, value_name = "PATH", requires = "keep_lookout")]
    glimpses: Vec<PathBuf>,
    /// Chooses the first weights and the order of the data
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    device: DeviceChoice,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (mut start, lookout) = self.start()?;
        let recipe = self.recipe.recipe(start.as_ref(), self.seed);
        // The built-in network grows from release to release, and a script must outlive that.
        if self.from.as_deref() == Some(Path::new("nnue")) && !self.keep_lookout {
            start = start.map(|start| at_most_as_wide(start, recipe.shape.width));
        }
        ensure!(
            start.as_ref().is_none_or(|start| recipe.can_start_from(start)),
            "a network cannot become narrower, nor gain or lose its mirroring; leave out --from"
        );
        let buckets = recipe.shape.king_bucket_count();
        if let Some(old) = start.as_ref().map(|start| start.shape.king_bucket_count())
            && old > buckets
        {
            eprintln!("warning: only {buckets} of the network's {old} king buckets are kept");
        }
        let device = self.device.open()?;
        let glimpses = glimpse::read(&self.glimpses)?;
        let mut data = models::load_data(&self.data, self.lambda)?;
        if let Some((start, lookout)) = start.as_ref().zip(lookout.as_ref()) {
            data.allow_for(start, lookout, glimpses)?;
        }
        let course = Course { recipe, start, tutor_epochs: self.tutor_epochs, lookout };
        course.run(data, device.as_ref(), &self.out)
    }

    /// The network of `--from`, and its lookout if that is to be kept.
    fn start(&self) -> Result<(Option<Parameters>, Option<Lookout>)> {
        let Some(from) = &self.from else { return Ok((None, None)) };
        let file = models::load_file(from)?;
        if !self.keep_lookout {
            return Ok((Some(models::without_lookout(file, from)), None));
        }
        ensure!(file.lookout.is_some(), "{}: has no lookout to keep", from.display());
        Ok((Some(file.parameters), file.lookout))
    }
}

/// Drops the last neurons, which were added last.
fn at_most_as_wide(mut network: Parameters, width: usize) -> Parameters {
    let old_width = network.shape.width;
    if width < old_width {
        eprintln!("warning: only {width} of the network's {old_width} neurons are kept");
        network.shape.width = width;
        let Parameters { input_weights, input_biases, output_weights, .. } = &mut network;
        for rows in [input_weights, input_biases, output_weights] {
            *rows = rows.chunks(old_width).flat_map(|row| &row[..width]).copied().collect();
        }
    }
    network
}
