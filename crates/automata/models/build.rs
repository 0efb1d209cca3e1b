//! Tells the files that are shared with the engine that their atomics are loom's.

fn main() {
    println!("cargo::rustc-cfg=loom");
}
