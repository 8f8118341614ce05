//! The safe layer uses every function, constant and field of the C interface.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

/// A name that ends with `*` stands for all that start so.
const LEFT_OUT: &[(&str, &str)] = &[
    ("sbdm_input_*", "`Matrix` builds the view, with any stride"),
    ("sbdm_output_*", "`MatrixMut` likewise"),
    ("dfm_plan_drift", "`dfm_plan_field` does all that it does"),
    ("sbdm_approximator_init", SIZE_ALONE),
    ("sbdm_batch_init", SIZE_ALONE),
    ("sbdm_column_init", SIZE_ALONE),
    ("sbdm_field_init", SIZE_ALONE),
    ("sbdm_potential_init", SIZE_ALONE),
    ("sbdm_rows_init", SIZE_ALONE),
    ("sbdm_shape_init", SIZE_ALONE),
    (
        "sbdm_context_fail",
        "a callback returns its error, even from a slot with no context",
    ),
    ("same_inputs", "it is a hint, for what keeps scratch memory"),
    ("SBDM_ABILITY_SAME_INPUTS", "likewise"),
    ("explicit_zeros", "the `_init` calls set it"),
    (
        "rough",
        "it allows products in bfloat16, and f32 is always right",
    ),
];
const SIZE_ALONE: &str = "the struct's `Default` sets its size";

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
    let raw = [
        include_str!("../src/ffi/functions.rs"),
        include_str!("../src/ffi/types.rs"),
    ];
    let name = |line: &'static str| {
        let rest = line.trim_start().strip_prefix("pub ")?;
        let name = words(rest).find(|word| !["fn", "const", "r"].contains(word))?;
        (!rest.starts_with("struct ") && !rest.starts_with("type ")).then_some(name)
    };
    raw.into_iter()
        .flat_map(str::lines)
        .filter_map(name)
        .collect()
}

fn covers(pattern: &str, name: &str) -> bool {
    pattern
        .strip_suffix('*')
        .map_or(pattern == name, |start| name.starts_with(start))
}

#[test]
fn nothing_is_left_out_without_a_reason() {
    let code = safe_code(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let used: HashSet<_> = words(&code).collect();
    let mut unused = declared();
    unused.retain(|name| !used.contains(name));
    for (pattern, reason) in LEFT_OUT {
        let before = unused.len();
        unused.retain(|name| !covers(pattern, name));
        assert!(
            unused.len() < before,
            "{pattern} needs no exception ({reason})"
        );
    }
    assert!(unused.is_empty(), "the safe layer never uses {unused:?}");
}
