use super::oracle::assert_sections_agree;

#[test]
fn sections_read_as_the_whole_file_does_for_every_order_of_these_lines() {
    const LINES: [&str; 13] = [
        "[[a]]\n",
        " [[ \"a\" . b ]] # [[c]]\n",
        "[[c]]\n",
        "[a]\n",
        "[a.b]\n",
        "[a.b.c]\n",
        "[[a.b.c]]\n",
        "b = 1\n",
        "b.c.d = '''\n[[a]]\n'''\n",
        "c = [\n[1, {}], # {\n{ b = [{ c = '}' }, {}] },\n]\n",
        "d = [{ a = 1 }\n",
        "]\n",
        "[[a]] b = 2",
    ];
    let pick = |number: usize| {
        (0..4).map(move |place| LINES[number / LINES.len().pow(place) % LINES.len()])
    };
    let texts = (0..LINES.len().pow(4)).map(|number| String::from_iter(pick(number)));
    let read = texts.filter(|text| assert_sections_agree(text)).count();
    assert!(read > 2000, "only {read} are valid");
}
