//! Links the installed libsbdm that pkg-config finds.

use std::process::Command;

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    println!("cargo:rerun-if-env-changed=PKG_CONFIG_PATH");
    let found = Command::new("pkg-config")
        .args(["--libs", "sbdm"])
        .output()
        .expect("cannot run pkg-config");
    assert!(
        found.status.success(),
        "install libsbdm, and put the folder of sbdm.pc on PKG_CONFIG_PATH:\n{}",
        String::from_utf8_lossy(&found.stderr)
    );
    // pkg-config escapes a space in a path with a backslash.
    let flags = String::from_utf8_lossy(&found.stdout).replace("\\ ", "\0");
    for flag in flags.split_whitespace().map(|flag| flag.replace('\0', " ")) {
        if let Some(folder) = flag.strip_prefix("-L") {
            println!("cargo:rustc-link-search=native={folder}");
        } else if let Some(library) = flag.strip_prefix("-l") {
            println!("cargo:rustc-link-lib={library}");
        }
    }
}
