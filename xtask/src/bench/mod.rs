//! Measures the library beside its peers, in one run.

pub mod device;
pub mod host;
mod peers;

use anyhow::Result;
use serde::{Deserialize, Serialize};

/// One case on one target, against the fastest peer if it has any.
#[derive(Deserialize, Serialize)]
pub struct Row {
    pub case: String,
    pub target: String,
    pub unit: String,
    pub ours: f64,
    pub peer: Option<f64>,
    pub peer_name: Option<String>,
}

pub fn print(rows: &[Row], json: bool) -> Result<()> {
    if json {
        println!("{}", serde_json::to_string_pretty(rows)?);
        return Ok(());
    }
    println!(
        "| Case | Target | Unit | dxkit | Peer | Lead | Fastest peer |\n|---|---|---|---:|---:|---:|---|"
    );
    for Row { case, target, unit, ours, peer, peer_name } in rows {
        let peer = peer.map_or(" |".into(), |peer| format!("{} | {:.2}x", figure(peer), peer / ours));
        println!(
            "| {case} | {target} | {unit} | {} | {peer} | {} |",
            figure(*ours),
            peer_name.as_deref().unwrap_or("")
        );
    }
    Ok(())
}

/// At least three significant digits.
fn figure(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize)
}
