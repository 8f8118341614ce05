//! Has the C compiler check each struct's size, and each field's place, against the headers.

use std::io::Write;
use std::mem::size_of;
use std::process::{Command, Stdio};

/// What must hold of one struct, as C expressions.
pub struct Layout {
    name: &'static str,
    address: usize,
    claims: Vec<String>,
}

impl Layout {
    pub fn of<T>(name: &'static str, value: &T) -> Self {
        Self {
            name,
            address: value as *const T as usize,
            claims: vec![format!("sizeof({name}) == {}", size_of::<T>())],
        }
    }

    pub fn field<T>(mut self, field: &str, value: &T) -> Self {
        let (name, field) = (self.name, field.trim_start_matches("r#"));
        let offset = value as *const T as usize - self.address;
        self.claims.push(format!(
            "offsetof({name}, {field}) == {offset} && sizeof((({name} *)0)->{field}) == {}",
            size_of::<T>()
        ));
        self
    }
}

#[test]
fn structs_match_the_headers() {
    // pkg-config quotes its output for a shell.
    let compile = r#"eval "${CC:-cc} $(pkg-config --cflags sbdm) -std=c11 -fsyntax-only -xc -""#;
    let mut compiler = Command::new("sh")
        .args(["-c", compile])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut source = compiler.stdin.take().unwrap();
    writeln!(source, "#include <sbdm/sbdm.h>").unwrap();
    for claim in super::layouts().iter().flat_map(|layout| &layout.claims) {
        writeln!(source, "_Static_assert({claim}, \"{claim}\");").unwrap();
    }
    drop(source);
    assert!(compiler.wait().unwrap().success());
}
