//! `gerenuk-lab work`.

use std::{
    fs::{self, File},
    io::{self, Write},
    ops::ControlFlow,
    path::{Path, PathBuf},
    thread,
};

use anyhow::{Context, Result};
use gerenuk_eval::internals::NetworkFile;
use gerenuk_gpu::Device;
use gerenuk_learn::SelfPlay;

use super::{Games, Job};
use crate::{device::Kind, games::Pair, models};

/// Do one job of a cluster: the first line of the input. Give up if the input is closed.
#[derive(clap::Args)]
pub struct Arguments {
    /// Use the GPU, if there is one, only while holding a lock on this file
    #[arg(long, value_name = "FILE")]
    gpu_lock: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let line = io::stdin().lines().next().context("there is no job on standard input")??;
        let job = serde_json::from_str(&line).context("this is not a job")?;
        // So that nothing is left running when a worker dies, or the job is cancelled.
        thread::spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            gerenuk_arena::end_engines_and_exit(1)
        });
        Ok(io::stdout().write_all(&self.result_of(job)?)?)
    }

    fn result_of(&self, job: Job) -> Result<Vec<u8>> {
        match job {
            Job::SelfPlay { evaluator, seed, index, games, nodes, device } => {
                let (evaluator, folder) = (Path::new(&evaluator), Path::new("games"));
                let shards = index + 1;
                let batch =
                    SelfPlay { model: models::load(evaluator)?, seed, shards, games, nodes };
                let (device, _lock) = self.open(device, evaluator)?;
                if let Some(device) = device {
                    let NetworkFile { parameters: network, lookout } =
                        models::load_for_device(evaluator)?;
                    let batch = gerenuk_gpu::SelfPlay { network, seed, shards, games, nodes };
                    batch.run_with_lookout(lookout, index..shards, &device, folder, &|_| ())?;
                } else {
                    batch.run_shard(index, folder, &|_| ())?;
                }
                Ok(fs::read(batch.path_of(index, folder))?)
            }
            Job::Duel { evaluators: [first, second], seed, pairs, nodes } => {
                let models = [&models::load(first.as_ref())?, &models::load(second.as_ref())?];
                Ok(gerenuk_learn::duel_pairs(models, pairs, nodes, seed, &|| ()))
            }
            Job::Games(games) => Ok(serde_json::to_vec(&play(games)?)?),
        }
    }

    /// One job fills a GPU, so the worker's other jobs use its processor meanwhile, if they may.
    fn open(&self, kind: Option<Kind>, evaluator: &Path) -> Result<(Option<Device>, Option<File>)> {
        let lock = self.gpu_lock.as_ref().map(File::create).transpose()?;
        let device = match kind {
            Some(Kind::Cpu) => None,
            Some(kind) => lock.iter().try_for_each(File::lock).map(|()| kind.open())??,
            None if models::is_network(evaluator)
                && lock.iter().all(|file| file.try_lock().is_ok()) =>
            {
                Device::cuda().ok()
            }
            None => None,
        };
        let lock = lock.filter(|_| device.is_some());
        Ok((device, lock))
    }
}

fn play(games: Games) -> Result<Vec<Pair>> {
    let (first, (hall, fixtures)) = (games.first, games.unpack()?);
    let mut pairs = Vec::new();
    hall.play(0..fixtures.len(), &|index| fixtures[index].clone(), &mut |games| {
        pairs.push(Pair::new(&hall, first + pairs.len(), &fixtures[pairs.len()].0, &games));
        ControlFlow::Continue(())
    })?;
    Ok(pairs)
}
