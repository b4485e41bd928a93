//! Opens each command's page in Chromium.

use crate::support::{AWKWARD_LABEL, Folder, awkward_iris};
use serde_json::Value;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

/// Replaces the page with what the browser made of it.
const PROBE: &str = r#"<script>
const plots = [...document.querySelectorAll("svg")];
const isOutside = (inner, outer) => inner.left < outer.left - 1 || inner.right > outer.right + 1
  || inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
const found = {
  captions: [...document.querySelectorAll("figcaption")].map(caption => caption.textContent),
  blank: plots.filter(plot => plot.getBoundingClientRect().height < 150
    || plot.querySelectorAll("polyline, polygon, rect, circle").length < 3).length,
  clipped: plots.flatMap(plot => [...plot.querySelectorAll("text")]
    .filter(text => isOutside(text.getBoundingClientRect(), plot.getBoundingClientRect()))
    .map(text => text.textContent)),
  overflows: document.documentElement.scrollWidth > innerWidth,
  foreign: document.querySelectorAll("script, img, link, iframe, [href], [src]").length - 1,
  cells: [...document.querySelectorAll("td")].map(cell => cell.textContent),
};
document.body.textContent = "FOUND" + [...new TextEncoder().encode(JSON.stringify(found))].join(" ") + "FOUND";
</script>"#;

fn chromium(folder: &Folder, action: &str, page: &str) -> String {
    let mut command = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    command.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    command.args([
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--window-size=1000,800",
        action,
    ]);
    // Chromium's sandbox does not start for root.
    command.args((folder.path(page).metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    command.arg(format!("--user-data-dir={}", folder.path("profile").display())).arg(folder.path(page));
    let output = command.output().expect("Chromium is on the PATH, or named by CHROMIUM");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn every_page_shows_its_plots_whole_and_its_text_as_text() {
    let folder = Folder::new();
    folder.write("awkward.csv", awkward_iris(&folder));
    let pages: [(&str, &[&str]); 7] = [
        (
            "fit wdbc.csv 'diagnosis ~ radius_mean' --positive M --split split",
            &[
                "Fitted curve",
                "Log likelihood",
                "by class",
                "ROC curve",
                "against the cut-off",
                "Calibration",
            ],
        ),
        (
            "fit wdbc.csv 'diagnosis ~ radius_mean * texture_mean' --positive M",
            &["Decision boundary", "texture_mean against radius_mean"],
        ),
        (
            "evaluate wdbc.csv 'diagnosis ~ area_mean + smoothness_se' --positive M --cutoff 700",
            &["ROC curves", "area_mean by class"],
        ),
        ("table --tp 26 --fp 5 --fn 13 --tn 70", &["Predictive values against prevalence"]),
        (
            "simulate",
            &[
                "Score by class",
                "ROC curve",
                "Counts against",
                "Predictive values against",
                "Likelihood ratios against",
            ],
        ),
        ("merge roc.dxk", &["ROC curve"]),
        ("knn awkward.csv 'species ~ .' --split split", &["Decision boundary", "ROC curves", "<script>"]),
    ];
    folder.text("evaluate wdbc.csv 'diagnosis ~ area_mean' --positive M --save roc.dxk");
    for (command, captions) in pages {
        folder.text(&format!("{command} --report page.html"));
        // The page's own policy would stop the probe, and would hide a script that a name had let in.
        folder
            .write("probed.html", folder.read("page.html").replace("Content-Security-Policy", "off") + PROBE);
        let dump = chromium(&folder, "--dump-dom", "probed.html");
        let bytes: Vec<u8> =
            dump.split("FOUND").nth(1).unwrap().split(' ').map(|byte| byte.parse().unwrap()).collect();
        let found: Value = serde_json::from_slice(&bytes).unwrap();
        assert!(
            captions.iter().all(|caption| found["captions"].to_string().contains(caption)),
            "{command}: {}",
            found["captions"]
        );
        let faults = ["blank", "clipped", "overflows", "foreign"].map(|key| found[key].to_string());
        assert_eq!(faults, ["0", "[]", "false", "0"], "{command}");
        assert_eq!(found["cells"].to_string().contains(AWKWARD_LABEL), command.contains("awkward"));
    }
    chromium(&folder, &format!("--print-to-pdf={}", folder.path("page.pdf").display()), "page.html");
    assert!(std::fs::read(folder.path("page.pdf")).unwrap().starts_with(b"%PDF"));
}
