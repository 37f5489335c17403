//! A sweep that GNU parallel spreads over processes.

use std::process::Command;

use crate::common::Folder;
use crate::output_of;

const SWEEP: &str = r#"
let seeds = [1, 2, 3]
print experiment([random_dfa(8, seed: 1)], [edsm], sizes: [80], seeds: seeds)
"#;

fn rows(json_lines: &str) -> Vec<serde_json::Value> {
    let rows_of = |line| {
        let result: serde_json::Value = serde_json::from_str(line).unwrap();
        result["values"][0].as_array().unwrap().clone()
    };
    json_lines.lines().flat_map(rows_of).collect()
}

#[test]
fn the_parts_of_a_sweep_make_up_the_whole() {
    let folder = Folder::new().with("sweep.ilp", SWEEP);
    let whole = output_of(&mut folder.command(&["--json", "sweep.ilp"]));
    let parts = output_of(
        Command::new("parallel")
            .args(["--keep-order", "--quote", env!("CARGO_BIN_EXE_ilp")])
            .args(["--json", "--threads", "1", "--set", "seeds=[{}]"])
            .args(["sweep.ilp", ":::", "1", "2", "3"])
            .env("PARALLEL_HOME", folder.path(""))
            .current_dir(folder.path("")),
    );
    assert_eq!(rows(&whole).len(), 3);
    assert_eq!(rows(&parts), rows(&whole));
}
