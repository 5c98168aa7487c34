//! Holds the commands and flags to `interface.txt`. Scripts depend on them, so its lines are only ever
//! added to.

use clap::{Arg, CommandFactory};

fn describe(argument: &Arg) -> String {
    let mut words = Vec::from_iter(argument.get_short().map(|letter| format!("-{letter}")));
    words.extend(argument.get_long().map(|name| format!("--{name}")));
    words.extend(argument.get_index().map(|place| format!("argument {place}")));
    words.extend(argument.is_required_set().then(|| "required".to_owned()));
    words.join(" ")
}

#[test]
fn the_commands_and_flags_are_those_listed() {
    let mut cli = crate::Cli::command();
    cli.build();
    let mut found = String::new();
    for command in cli.get_subcommands() {
        for argument in command.get_arguments().filter(|argument| argument.get_id() != "help") {
            found += &format!("{} {}\n", command.get_name(), describe(argument));
        }
    }
    assert!(found.lines().eq(include_str!("interface.txt").lines()), "they are now:\n{found}");
}
