fn main() {
    // `exp init` carries these folders inside the binary, so a new file in one must cause a rebuild.
    println!("cargo::rerun-if-changed=experiments");
    println!("cargo::rerun-if-changed=maps");
}
