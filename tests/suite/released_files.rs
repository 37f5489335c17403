//! Files that the first release saved. They are never written again.

use crate::common::{Folder, repository};

#[test]
fn every_format_opens_with_the_same_content() {
    let paths = repository("tests/released").read_dir().unwrap();
    let (mut folder, mut n_saved) = (Folder::new(), 0);
    for entry in paths.map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        n_saved += usize::from(name != "values.ilp");
        folder = folder.with(&name, std::fs::read(entry.path()).unwrap());
    }
    let transcript = folder.passes(
        r#"use "values.ilp"
        for (M, name) in machines {
          for extension in ["dot", "jff", "ilp"] {
            let path = name + "." + extension
            check (path, str(load(path))) == (path, str(M))
          }
        }
        for (P, name, extensions) in samples {
          for extension in extensions {
            let path = name + "." + extension
            let Loaded: presentation = load(path)
            check (path, take(Loaded, len(Loaded))) == (path, take(P, len(P)))
          }
        }"#,
    );
    assert_eq!(transcript.matches("holds: ").count(), n_saved);
}
