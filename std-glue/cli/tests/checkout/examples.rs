//! The examples of the command in the README and the manual run as they are written.

use std::fs;
use std::path::Path;

use crate::Folder;

/// How an example names the command where it is not installed.
const FROM_CHECKOUT: &str = "cargo run --release -- ";

/// A script, and what it prints if the page shows that.
type Example = (String, Option<String>);

fn examples(page: &str) -> Vec<Example> {
    let mut examples = Vec::new();
    for (place, text) in page.replace(FROM_CHECKOUT, "hitscan ").split("```").enumerate() {
        if place % 2 == 0 {
            // In prose, capitals stand for arguments, and a command without any is only its name.
            let spans = text.split('`').skip(1).step_by(2).filter(|it| it.starts_with("hitscan "));
            let is_whole =
                |it: &&str| it.split(' ').count() > 2 && !it.contains(char::is_uppercase);
            examples.extend(spans.filter(is_whole).map(|span| (span.to_owned(), None)));
        } else if let Some(script) = text.strip_prefix("sh\n") {
            let lines = script.split_inclusive('\n').filter(|line| !line.starts_with("cargo "));
            examples.push((lines.collect(), None));
        } else if let Some(session) = text.strip_prefix("console\n") {
            let lines = || session.split_inclusive('\n');
            let output = lines().filter(|line| !line.starts_with("$ ")).collect();
            examples
                .push((lines().filter_map(|line| line.strip_prefix("$ ")).collect(), Some(output)));
        }
    }
    let runs_command =
        |script: &str| script.split(['\n', '|']).any(|it| it.trim().starts_with("hitscan "));
    examples.retain(|(script, _)| runs_command(script));
    examples
}

#[test]
#[ignore = "runs the full demo, and draws full-size pictures"]
fn every_example_runs_and_prints_what_its_page_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let mut count = 0;
    for page in pages.chain([root.join("README.md")]) {
        // A page's examples may use the files that its earlier ones made.
        let folder = Folder::new();
        for (script, expected) in examples(&fs::read_to_string(&page).unwrap()) {
            let output = folder.shell(&script).output().unwrap();
            let [printed, notes] =
                [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
            assert!(output.status.success(), "{}: {script}\n{notes}", page.display());
            assert_eq!(expected.as_ref().unwrap_or(&printed), &printed, "{}", page.display());
            count += 1;
        }
    }
    assert!(count >= 8, "only {count} examples were found");
}
