use std::collections::HashSet;

use hitscan::Isa;

use crate::Folder;

#[test]
fn demo_needs_no_files_and_times_and_draws_a_battle() {
    let folder = Folder::new();
    let text = folder.run("demo --ships 12 --frames 3 --size 96x54");
    for expected in [
        Isa::detect().name(),
        "pose and rebuild",
        "ship against ship",
        "any hit",
        "sphere sweep",
        "nearest point",
    ] {
        assert!(text.contains(expected), "{text} lacks {expected}");
    }
    let battle = text.lines().find_map(|line| line.strip_prefix("battle:")).unwrap();
    let counts: Vec<usize> = battle.split_whitespace().flat_map(str::parse).collect();
    assert!(counts[0] == 12 * 8 * 4 * 3 && 2 * counts[1] > counts[0], "{battle}");
    let colors: HashSet<_> = folder.picture("hitscan-demo.png").concat().into_iter().collect();
    assert!(colors.len() > 200);
}
