use std::fmt::Write;

use hitscan::Isa;

use crate::Folder;

/// The last two are exactly tangent.
const ROW: &str = "x,y,z,r\n0,0,0,0.5\n0,0,1,0.6\n0,0,2,0.5\n0,0,3,0.4\n0,0,4,0.6\n";

#[test]
fn pairs_are_listed_within_one_file_or_between_two() {
    let folder = Folder::new()
        .with("row.csv", ROW)
        .with("left.csv", "0,0,0,0.5\n0,0,3,0.4\n")
        .with("right.csv", "\u{feff}Radius;Z;Y;X\r\n0,6;1;0;0\r\n\r\n0,5;2;0;0\r\n0,6;4;0;0\r\n")
        .with("none.csv", "x,y,z,r\n");
    assert_eq!(folder.run("contacts row.csv"), "a,b\n0,1\n1,2\n3,4\n");
    assert_eq!(folder.run("contacts left.csv right.csv"), "a,b\n0,0\n1,2\n");
    assert_eq!(folder.run("contacts right.csv left.csv"), "a,b\n0,0\n2,1\n");
    assert_eq!(folder.run("contacts none.csv"), "a,b\n");
    assert_eq!(folder.run("contacts row.csv none.csv"), "a,b\n");
    let (_, stats) = folder.run_with_notes("contacts row.csv --stats");
    assert!(stats.starts_with("isa=") && stats.contains(" pairs=3 "), "{stats}");
}

#[test]
fn surveyed_coordinates_keep_their_digits() {
    let spheres = "6400000.000,0,0,0.001\n6400000.0015,0,0,0.001\n6400000.004,0,0,0.001\n";
    assert_eq!(Folder::new().with("far.csv", spheres).run("contacts far.csv"), "a,b\n0,1\n");
}

#[test]
fn any_backend_and_number_of_threads_prints_the_same() {
    // Enough for a threaded build. Each sphere touches the next, and their places are shuffled.
    const COUNT: usize = 20_000;
    let row_at = |place: usize| place * 7919 % COUNT;
    let mut places = vec![0; COUNT];
    (0..COUNT).for_each(|place| places[row_at(place)] = place);
    let spheres: String = places.iter().map(|place| format!("{place},1,-2,0.5\n")).collect();
    let neighbours = (1..COUNT).map(|place| (row_at(place - 1), row_at(place)));
    let mut pairs: Vec<_> = neighbours.map(|(a, b)| (a.min(b), a.max(b))).collect();
    pairs.sort_unstable();
    let mut expected = String::from("a,b\n");
    pairs.iter().for_each(|(a, b)| writeln!(expected, "{a},{b}").unwrap());

    let folder = Folder::new().with("chain.csv", spheres);
    for (isa, threads) in Isa::available().zip([3, 1, 2]) {
        let output = folder.run(&format!("contacts chain.csv --isa {isa} --threads {threads}"));
        assert!(output == expected, "{isa} on {threads} threads");
    }
}

#[test]
fn a_bad_sphere_is_named_with_its_line() {
    for (row, cause) in [
        ("0,nan,0,1", "sphere 1 holds a NaN or an infinity"),
        ("0,0,0,-1", "sphere 1 has a negative radius"),
        ("0,0,0", "r is missing"),
    ] {
        let folder = Folder::new().with("bad.csv", format!("x,y,z,r\n0,0,0,1\n\n{row}\n"));
        let error = folder.fail("contacts bad.csv");
        assert!(error.contains(&format!("bad.csv:4: {cause}")), "{error}");
    }
    assert!(Folder::new().fail("contacts absent.csv").contains("absent.csv"));
    assert!(Folder::new().fail("contacts - -").contains("standard input"));
}
