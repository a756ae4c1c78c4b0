//! The manual page and the completion scripts, made from the definition of the commands.

use super::Cli;
use super::print::{Exit, Printer};
use anyhow::Result;
use clap::{Args, CommandFactory};

#[derive(Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, out: &Printer) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "lookout", &mut script);
        show_text(&script, out)
    }
}

/// One page, with a section for each command's options.
pub fn man(out: &Printer) -> Result<Exit> {
    let command = Cli::command();
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone()).render(&mut page)?;
    for subcommand in command.get_subcommands() {
        if subcommand.get_arguments().next().is_none() {
            continue;
        }
        let mut options = Vec::new();
        clap_mangen::Man::new(subcommand.clone()).render_options_section(&mut options)?;
        let heading = format!(".SH LOOKOUT {}", subcommand.get_name().to_uppercase());
        page.extend(
            String::from_utf8(options)?
                .replace(".SH \"", ".SS \"")
                .replace(".SH FILTERS", ".SS FILTERS")
                .replacen(".SH OPTIONS", &heading, 1)
                .bytes(),
        );
    }
    show_text(&page, out)
}

fn show_text(bytes: &[u8], out: &Printer) -> Result<Exit> {
    let text = String::from_utf8_lossy(bytes);
    out.show_named("text", &text, || text.to_string())
}
