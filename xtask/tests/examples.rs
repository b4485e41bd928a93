//! The C examples, on the host and on boards.

use anyhow::Result;
use xtask::program::Program;
use xtask::target::{self, HOST, M0, M4F};
use xtask::{library, root};

fn example(path: &str) -> Program {
    Program::new(root().join("examples").join(path)).on_true_board()
}

/// The figures are R's, from `glm`, caret and pROC, and scikit-learn's for KNN.
#[test]
fn the_demo_prints_the_reference_figures() -> Result<()> {
    let printed = example("c/demo.c").run(&library::build(&HOST)?)?;
    let mut rest = &*printed.split_whitespace().collect::<Vec<_>>().join(" ");
    for figure in [
        "probability at radius 13: 0.1248",
        "Cut-off 0.5: TP 26, FN 13, FP 5, TN 70 sensitivity 0.6667",
        "specificity 0.9333",
        "Cut-off 0.2: TP 33, FN 6, FP 11, TN 64 sensitivity 0.8462",
        "specificity 0.8533",
        "radius_mean AUC 0.9402",
        "texture_mean AUC 0.8942",
    ] {
        rest = rest.split_once(figure).unwrap_or_else(|| panic!("no {figure:?} in:\n{printed}")).1;
    }
    Ok(())
}

#[test]
fn two_slots_survive_a_power_cut_at_every_byte() -> Result<()> {
    example("firmware/two_slots.c").run(&library::build(&HOST)?).map(drop)
}

#[test]
#[ignore = "needs the cross compilers and QEMU"]
fn the_demo_prints_the_same_text_on_every_target() -> Result<()> {
    let expected = example("c/demo.c").run(&library::build(&HOST)?)?;
    for target in target::ALL {
        assert_eq!(example("c/demo.c").run(&library::build(target)?)?, expected, "{}", target.name);
    }
    Ok(())
}

/// The classes are uniform, and overlap by half: the cut-off finds 3/4 of the positives, and the AUC is 7/8.
#[test]
#[ignore = "needs the Arm compiler and QEMU"]
fn samples_from_an_interrupt_reach_the_main_loop_whole() -> Result<()> {
    for target in [&M0, &M4F] {
        let printed = example("firmware/interrupt.c").run(&library::build(target)?)?;
        assert!(printed.starts_with("2000 samples: sensitivity 0.75, AUC 0.87"), "{printed}");
    }
    Ok(())
}
