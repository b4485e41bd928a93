//! Counts instructions under QEMU, with the programs in `benches/device`.

use super::{Row, peers};
use crate::library;
use crate::process::output;
use crate::program::Program;
use crate::target::{M0, M4F, Target};
use crate::{out_folder, root};
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

const OURS: &str = "dxkit";
const ALLOWED_GROWTH: f64 = 1.05;
const PEER_BUILDS: [&[&str]; 4] = [&["-O2"], &["-O3"], &["-O2", "-ffast-math"], &["-O3", "-ffast-math"]];
const CMSIS_SOURCES: [&str; 5] = [
    "BasicMathFunctions/arm_dot_prod_f32.c",
    "BasicMathFunctions/arm_dot_prod_q15.c",
    "BasicMathFunctions/arm_mult_f32.c",
    "BasicMathFunctions/arm_sub_f32.c",
    "DistanceFunctions/arm_euclidean_distance_f32.c",
];

/// Every case on the M4F and the M0, each against its fastest peer at that peer's best flags.
pub fn measure(with_peers: bool) -> Result<Vec<Row>> {
    let peer_sources = with_peers.then(peers::c_sources).transpose()?;
    let mut rows = Vec::new();
    for target in [&M4F, &M0] {
        let library = library::build(target)?;
        for source in crate::c_sources("benches/device")? {
            add_ours(&mut rows, target, &Program::new(&source).run(&library)?)?;
            let Some(peer_sources) = &peer_sources else { continue };
            if !fs::read_to_string(&source)?.contains("WITH_PEERS") {
                continue;
            }
            for flags in PEER_BUILDS {
                let program = Program::new(&source).with(["-DWITH_PEERS"]).with(build_peers(
                    target,
                    peer_sources,
                    flags,
                )?);
                add_peers(&mut rows, target, &program.run(&library)?, flags)?;
            }
        }
    }
    Ok(rows)
}

fn counts(printed: &str) -> Result<Vec<(&str, &str, f64)>> {
    let parse = |line| match str::split(line, ' ').collect::<Vec<_>>()[..] {
        [case, side, count] => Ok((case, side, count.parse()?)),
        _ => bail!("{line:?} is not `case side count`"),
    };
    printed.lines().map(parse).collect()
}

fn add_ours(rows: &mut Vec<Row>, target: &Target, printed: &str) -> Result<()> {
    for (case, _, ours) in counts(printed)? {
        let (case, target, unit) = (case.into(), target.name.into(), "instructions".into());
        rows.push(Row { case, target, unit, ours, peer: None, peer_name: None });
    }
    Ok(())
}

fn add_peers(rows: &mut [Row], target: &Target, printed: &str, flags: &[&str]) -> Result<()> {
    for (case, side, count) in counts(printed)?.into_iter().filter(|(_, side, _)| *side != OURS) {
        let row = rows.iter_mut().find(|row| row.case == case && row.target == target.name);
        let row = row.with_context(|| format!("only a peer has the case {case}"))?;
        if row.peer.is_none_or(|best| count < best) {
            (row.peer, row.peer_name) = (Some(count), Some(format!("{side} {}", flags.join(" "))));
        }
    }
    Ok(())
}

/// Compiles the peers apart from the program, so that `-ffast-math` never reaches the linker.
fn build_peers(target: &Target, [emlearn, cmsis]: &[PathBuf; 2], flags: &[&str]) -> Result<Vec<PathBuf>> {
    let glue = root().join("benches/device/peers");
    let folder = out_folder(format!("peers/{}", target.name))?;
    let mut sources = crate::c_sources("benches/device/peers")?;
    sources.extend(CMSIS_SOURCES.map(|source| cmsis.join("Source").join(source)));

    let mut gcc = target.tool("gcc");
    gcc.current_dir(&folder).args(target.c_flags).args(flags).args([
        "-c",
        "-Wall",
        "-Werror",
        "-DARM_MATH_LOOPUNROLL",
    ]);
    for include in [glue, emlearn.clone(), cmsis.join("Include"), cmsis.join("PrivateInclude")] {
        gcc.arg("-isystem").arg(include);
    }
    output(gcc.args(&sources))?;
    Ok(sources
        .iter()
        .filter_map(|source| Some(folder.join(source.file_name()?).with_extension("o")))
        .collect())
}

fn baseline_path() -> PathBuf {
    root().join("benches/device/baseline.json")
}

fn by_name(rows: &[Row]) -> BTreeMap<String, f64> {
    rows.iter().map(|row| (format!("{} {}", row.case, row.target), row.ours)).collect()
}

pub fn write_baseline() -> Result<()> {
    Ok(fs::write(baseline_path(), serde_json::to_string_pretty(&by_name(&measure(false)?))? + "\n")?)
}

/// Fails if a count has grown by more than 5% over the committed baseline, or the cases differ.
pub fn check_baseline() -> Result<()> {
    let baseline: BTreeMap<String, f64> = serde_json::from_str(&fs::read_to_string(baseline_path())?)?;
    let counts = by_name(&measure(false)?);
    ensure!(counts.keys().eq(baseline.keys()), "the cases changed; run: cargo xtask bench baseline --write");
    let grown = counts.iter().filter(|(name, count)| **count > baseline[*name] * ALLOWED_GROWTH);
    let grown: Vec<_> =
        grown.map(|(name, count)| format!("{name}: {count}, from {}", baseline[name])).collect();
    ensure!(grown.is_empty(), "instruction counts grew by more than 5%:\n  {}", grown.join("\n  "));
    println!("{} instruction counts are within 5% of the baseline", counts.len());
    Ok(())
}
