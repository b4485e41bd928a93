//! Scores a few samples on a Cortex-M4, and logs the study's results. `cargo run` starts it in QEMU.

#![no_std]
#![no_main]

use cortex_m_semihosting::debug::{EXIT_FAILURE, EXIT_SUCCESS, exit};
use defmt_semihosting as _;
use dxkit::confusion::{Confusion, Statistic, SummaryOptions};
use dxkit::logistic::Logistic;
use dxkit::roc::Roc;
use dxkit::{Cutoff, Direction, Rule, Truth};

const ASSAY: u32 = 1;
static MODEL: Logistic = Logistic::new(-14.0, &[1.0]);
static SAMPLES: [(f32, Truth); 8] = [
    (18.0, Truth::Positive),
    (15.5, Truth::Positive),
    (13.0, Truth::Positive),
    (20.5, Truth::Positive),
    (11.5, Truth::Negative),
    (12.5, Truth::Negative),
    (15.0, Truth::Negative),
    (13.5, Truth::Negative),
];

fn study() -> dxkit::Result<()> {
    dxkit::self_test::run()?;
    let cutoff = Cutoff::new(Rule::AtLeast, 0.5)?;
    let mut table = Confusion::new(ASSAY);
    let mut roc = Roc::<64>::new(ASSAY, Direction::HigherIsPositive);
    for (radius, truth) in SAMPLES {
        table.record(MODEL.call(&cutoff, &[radius])?, truth)?;
        roc.record(MODEL.logit(&[radius])?.0, truth)?;
    }
    defmt::info!("{}", table.counts());
    defmt::info!("sensitivity {}", table.estimate(Statistic::Sensitivity, SummaryOptions::default())?);
    defmt::info!("AUC {}", roc.curve().auc()?);
    defmt::info!("a broken sensor gives {}", MODEL.probability(&[f32::NAN]));
    Ok(())
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let result = study().inspect_err(|error| defmt::error!("{}", error));
    finish(result.is_ok())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    finish(false)
}

fn finish(succeeded: bool) -> ! {
    defmt::flush();
    exit(if succeeded { EXIT_SUCCESS } else { EXIT_FAILURE });
    loop {
        cortex_m::asm::wfi();
    }
}
