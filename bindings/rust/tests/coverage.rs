//! The safe layer names every constant and field of the C interface. Functions are held to more:
//! tests/ffi/rust.sh fails unless a test calls each.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

const LEFT_OUT: &[(&str, &str)] = &[
    ("same_inputs", "it is a hint, for what keeps scratch memory"),
    ("SBDM_ABILITY_SAME_INPUTS", "likewise"),
    ("explicit_zeros", "the `_init` calls set it"),
    (
        "rough",
        "it allows products in bfloat16, and f32 is always right",
    ),
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// The code under `folder`, without comments and without the raw layer.
fn safe_code(folder: &Path) -> String {
    let mut code = String::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_file() {
            for line in fs::read_to_string(&path).unwrap().lines() {
                code.extend([line.split("//").next().unwrap(), "\n"]);
            }
        } else if !path.ends_with("ffi") {
            code += &safe_code(&path);
        }
    }
    code
}

fn declared() -> Vec<&'static str> {
    let name = |line: &'static str| {
        let rest = line.trim_start().strip_prefix("pub ")?;
        let name = words(rest).find(|word| !["const", "r"].contains(word))?;
        (!["struct", "type"].contains(&name) || rest.starts_with("r#")).then_some(name)
    };
    include_str!("../src/ffi/types.rs")
        .lines()
        .filter_map(name)
        .collect()
}

#[test]
fn nothing_is_left_out_without_a_reason() {
    let code = safe_code(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let used: HashSet<_> = words(&code).collect();
    let mut unused = declared();
    unused.retain(|name| !used.contains(name));
    for (name, reason) in LEFT_OUT {
        assert!(
            unused.contains(name),
            "{name} needs no exception ({reason})"
        );
        unused.retain(|other| other != name);
    }
    assert!(unused.is_empty(), "the safe layer never uses {unused:?}");
}
