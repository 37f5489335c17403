//! Learning from real files, and handing the result to other tools.

use std::process::Command;

use crate::common::{Folder, files_in};
use crate::{corpus, output_of};

/// The labels that AALpy's reading of a DOT file gives to the words of an Abbadingo file.
const AALPY_LABELS: &str = "
import sys
from aalpy.utils import load_automaton_from_file
dfa = load_automaton_from_file(sys.argv[1], 'dfa')
for line in open(sys.argv[2]).readlines()[1:]:
    state = dfa.initial_state
    for symbol in line.split()[2:]:
        state = state and state.transitions.get(int(symbol))
    print(int(bool(state and state.is_accepting)))
";

#[test]
fn graphviz_and_aalpy_read_what_is_learned_from_each_labelled_sample() {
    let mut n_learned = 0;
    for path in files_in(&corpus("abbadingo"), "dat") {
        let text = std::fs::read_to_string(&path).unwrap();
        let labels: Vec<&str> = text.lines().skip(1).map(|line| &line[..1]).collect();
        if !labels.contains(&"0") || text.contains('/') {
            continue;
        }
        let folder = Folder::new();
        let (status, _, errors) = folder.ilp(&["learn", path.to_str().unwrap(), "-o", "m.dot"]);
        assert_eq!(status, 0, "{errors}");
        output_of(Command::new("nop").arg("-p").arg(folder.path("m.dot")));
        let given = output_of(
            Command::new("python3")
                .args(["-c", AALPY_LABELS])
                .arg(folder.path("m.dot"))
                .arg(&path),
        );
        assert!(
            given
                .lines()
                .filter(|line| !line.starts_with("Warning"))
                .eq(labels),
            "{}",
            path.display()
        );
        n_learned += 1;
    }
    assert_eq!(n_learned, 5);
}

/// The deepest transitions of the TLS model are taken about twice in 100,000 walks, and under some
/// seeds never. No learner can know a transition that it has not seen.
#[test]
fn protocol_models_are_learned_back_from_random_walks() {
    for name in [
        "mqtt_mosquitto",
        "tls_openssl_1.0.2_server",
        "bluetooth_cyw43455",
    ] {
        let path = corpus(&format!("dot/{name}.dot"));
        Folder::new().passes(&format!(
            "machine M = load({path:?})\nlearn H from walks(M, 100000, seed: 2)\ncheck H == M"
        ));
    }
}

#[test]
fn auto_makes_under_half_the_errors_of_rpni_on_the_tcp_server() {
    let path = corpus("dot/tcp_server_ubuntu.dot");
    Folder::new().passes(&format!(
        "machine M = load({path:?})\nlet (Training, Test) = (walks(M, 100000, seed: 1), walks(M, 60000, seed: 501))
        learn H from Training
        check states(H) <= 57 and accuracy(H, Test) >= 0.998
        check 2 * len(misfits(H, Test)) < len(misfits(guess(rpni, Training), Test))"
    ));
}
