fn main() {
    // The files are embedded, as a browser has none. This makes a new file part of the next build.
    println!("cargo::rerun-if-changed=../../fixtures");
}
