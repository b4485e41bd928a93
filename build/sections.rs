//! Arranges the header by topic, so that each object's types, macros and calls stand together.

/// Each section's title, and how the names in it start, without `dxk_`. Calls come in this order. A
/// type that no section claims stands in the first one that needs it.
const SECTIONS: [(&str, &[&str]); 15] = [
    (
        "Statuses and shared types",
        &["status", "len", "truth", "call", "batch", "method", "estimate", "interval"],
    ),
    ("Start-up checks", &["version", "self_test", "float_mode"]),
    ("Cut-offs", &["cutoff"]),
    ("2x2 tables", &["confusion", "projection", "post_test"]),
    ("N x N tables", &["multiclass"]),
    ("Recording a ROC curve", &["roc_", "grid"]),
    ("Analysing a ROC curve", &["curve"]),
    ("Calibration", &["calibration"]),
    ("Logistic and softmax models", &["quantise", "logistic", "q15", "softmax"]),
    ("K nearest neighbours", &["knn"]),
    ("Fitting", &["fit", "recalibration"]),
    (
        "Proportions, odds and distributions",
        &["proportion", "odds", "logit", "inverse", "normal_", "chi_square", "beta", "stats"],
    ),
    ("Scalers", &["scaler", "scaling"]),
    ("Simulation and splits", &["generator", "population", "spectrum", "split", "simulate"]),
    ("Snapshots", &["snapshot"]),
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Type,
    Macro,
    Call,
}

/// One declaration with its comment.
struct Item<'a> {
    text: &'a str,
    kind: Kind,
    name: String,
    /// Every `dxk_` name in its code, its own among them.
    mentions: Vec<String>,
}

impl<'a> Item<'a> {
    fn parse(text: &'a str) -> Self {
        let code: String =
            text.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, code)| code)).collect();
        let names = |code: &str| -> Vec<String> {
            let words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            words.filter_map(|word| word.to_lowercase().strip_prefix("dxk_").map(String::from)).collect()
        };
        let (kind, name) = match code.trim_start() {
            code if code.starts_with("#define") => (Kind::Macro, names(code).into_iter().next()),
            code if code.starts_with("typedef") => {
                (Kind::Type, names(&code[..code.rfind(';').unwrap_or(0)]).pop())
            }
            code => (Kind::Call, names(code.split('(').next().unwrap_or(code)).pop()),
        };
        Self { text, kind, name: name.unwrap_or_else(|| panic!("no name in {text}")), mentions: names(&code) }
    }
}

/// Takes declarations with blank lines between them, in any order.
pub fn arrange(declarations: &str) -> String {
    let blocks =
        declarations.split("\n\n").map(|block| block.trim_matches('\n')).filter(|block| !block.is_empty());
    let mut left: Vec<Item> = blocks.map(Item::parse).collect();
    let (mut contents, mut body) = (String::new(), String::new());
    for (number, (title, starts)) in (1..).zip(SECTIONS) {
        contents += &format!(" * {number:2}. {title}\n");
        body += &format!("\n/* {:=<107} */\n", format!("===== {number}. {title} "));
        for start in starts {
            // The shared types' short names are also how other names start.
            let is_claimed = |item: &Item| match item.kind {
                Kind::Type => number == 1 && item.name == *start,
                _ => item.name.starts_with(start),
            };
            let mut claimed: Vec<Item> = left.extract_if(.., |item| is_claimed(item)).collect();
            claimed.sort_by_key(|item| (item.kind as u8, stage(&item.name)));
            claimed.iter().for_each(|item| write_needed_types(item, &mut left, &mut body));
            claimed.iter().for_each(|item| body += &format!("\n{}\n", item.text));
        }
    }
    // cbindgen also lists types that only private fields have.
    left.retain(|item| item.kind != Kind::Type);
    assert!(left.is_empty(), "no section has {:?}", left.iter().map(|item| &item.name).collect::<Vec<_>>());
    format!("\n/*\n * Contents\n *\n{contents} */\n{body}")
}

fn write_needed_types(item: &Item, left: &mut Vec<Item>, body: &mut String) {
    for name in &item.mentions {
        if let Some(place) = left.iter().position(|other| other.kind == Kind::Type && other.name == *name) {
            let needed = left.remove(place);
            write_needed_types(&needed, left, body);
            *body += &format!("\n{}\n", needed.text);
        }
    }
}

/// An object's calls go from its making, through its use, to its upkeep.
fn stage(name: &str) -> u8 {
    let has = |verbs: &[&str]| verbs.iter().any(|verb| name.contains(verb));
    match () {
        () if has(&["self_test"]) => 3,
        () if has(&[
            "_merge",
            "_copy",
            "_reset",
            "_refused",
            "_tag",
            "_save",
            "_load",
            "_verify",
            "_checksum",
        ]) =>
        {
            2
        }
        () if has(&["_init"]) && !has(&["store"]) => 0,
        () => 1,
    }
}
