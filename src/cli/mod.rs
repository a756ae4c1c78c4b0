//! The command line. Each command parses its options, calls one use case and prints what that returns.

mod bring_in;
mod housekeeping;
mod inspect;
mod living;
mod options;
mod output;
mod rank;
mod screen;
mod send_out;
mod settings;

pub use output::Exit;

use crate::app::project::config::Config;
use crate::app::project::job::limit_threads;
use crate::app::screening::session::Direction;
use anyhow::Result;
use clap::{Parser, Subcommand};
use output::Output;
use std::io::IsTerminal;
use std::path::PathBuf;

/// Horizon scanning in the terminal: search the news, rank the hits, screen the likeliest first.
///
/// With no command, it opens the screens. Exit status: 0 done, 1 failed, 2 wrong usage,
/// 3 partly done (run it again to go on).
#[derive(Parser)]
#[command(
    name = "lookout",
    version,
    max_term_width = 100,
    override_usage = "lookout [PROJECT]\n       lookout <COMMAND> [OPTIONS]"
)]
pub struct Cli {
    /// The project to open, NAME.lookout, or a folder of projects
    project: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
    /// Print one JSON object; progress and warnings go to standard error
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
    /// Use at most this many cores
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..), help_heading = "Global options")]
    threads: Option<u16>,
    /// Who is screening [default: the login name]
    #[arg(
        long,
        global = true,
        value_name = "NAME",
        help_heading = "Global options"
    )]
    reviewer: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Try a fictional scan, with no network
    Demo,
    /// Run a file of queries against Google News, another feed or OpenAlex
    Search(bring_in::Search),
    /// Resolve links and fetch the articles' text, best-ranked first
    Scrape(bring_in::Scrape),
    /// Add records from RIS, MEDLINE, Web of Science, CSV, TSV, XLSX, JSON Lines, a feed or a list of URLs
    Import(bring_in::Import),
    /// Fill in records from their DOIs, through OpenAlex
    Enrich(bring_in::Enrich),
    /// Print the main text of saved pages
    Extract(bring_in::Extract),
    /// Embed what is missing and re-order the queue
    Rank(rank::Rank),
    /// Ask the configured LLM for its votes
    Vote(rank::Vote),
    /// Replay screening on a labelled file or a screened project
    Simulate(rank::Simulate),
    /// Show the next record of the queue, or the one named
    Show(screen::Show),
    /// Include, exclude or say maybe, or clear a decision
    Decide(screen::Decide),
    /// Take back your last decision, note, tag, text or ruling on duplicates
    Undo(screen::Reverse),
    /// Do again what you last undid
    Redo(screen::Reverse),
    /// Write a note, change tags or supply a record's text
    Annotate(screen::Annotate),
    /// Counts, estimated recall and advice on stopping
    Status(inspect::Status),
    /// List, filter and search records
    List(inspect::List),
    /// Every decision, note, tag and link, with who and when
    History(inspect::History),
    /// Count the tags, and rename or merge them
    Tags(inspect::Tags),
    /// Each query's yield, and terms that no query has yet
    Queries(inspect::Queries),
    /// Where screeners disagree, and how well they agree
    Conflicts(inspect::Conflicts),
    /// List doubtful duplicates, and link or separate records
    Duplicates(inspect::Duplicates),
    /// Write records or the search documentation as RIS, CSV, TSV, XLSX or JSON Lines
    Export(send_out::Export),
    /// Write the scan's report as one HTML file
    Report(send_out::Report),
    /// Copy a project safely, even while it is in use
    Backup(send_out::Backup),
    /// Run the saved searches again and rank what is new
    Update(living::Update),
    /// Say which unscreened records need reading
    Triage(living::Triage),
    /// Offer new records to many projects
    Route(living::Route),
    /// Show what is new in each of many projects
    Projects(living::Projects),
    /// Show or change a project's settings
    Settings(settings::Settings),
    /// Show or set your LLM endpoint
    Llm(settings::Llm),
    /// List the embedding models
    Models,
    /// Check the runtime, the model, the terminal and the proxy
    Doctor(housekeeping::Doctor),
    /// Print a shell's completion script
    Completions(housekeeping::Completions),
    /// Print the manual page
    Man,
}

/// What is left for the screens to do.
pub enum Screens {
    Start,
    Project(PathBuf),
    Demo,
}

/// Runs the command, or hands over to `screens`.
pub fn run(screens: impl FnOnce(Screens, Config) -> Result<()>) -> Exit {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error)
            if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") =>
        {
            return Output::new(true)
                .wrong_usage(error.to_string().trim_start_matches("error: ").trim_end());
        }
        Err(error) => error.exit(),
    };
    let out = Output::new(cli.json);
    let result = Config::load(cli.reviewer.as_deref(), cli.threads.map(usize::from)).and_then(|config| {
        limit_threads(config.threads);
        let has_terminal = std::io::stdin().is_terminal() && std::io::stdout().is_terminal() && !cli.json;
        match (cli.command, cli.project) {
            (Some(_), Some(project)) => {
                Ok(out.wrong_usage(&format!("{} must come after the command", project.display())))
            }
            (Some(Command::Demo), _) if has_terminal => screens(Screens::Demo, config).map(|()| Exit::Done),
            (Some(command), _) => command.run(&config, &out),
            (None, project) if has_terminal => {
                screens(project.map_or(Screens::Start, Screens::Project), config).map(|()| Exit::Done)
            }
            (None, _) => Ok(out.wrong_usage(
                "the screens need a terminal (over SSH, use ssh -t); `lookout --help` lists the commands",
            )),
        }
    });
    result.unwrap_or_else(|error| out.failure(error))
}

impl Command {
    fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        match self {
            Self::Demo => housekeeping::demo(config, out),
            Self::Search(command) => command.run(config, out),
            Self::Scrape(command) => command.run(config, out),
            Self::Import(command) => command.run(config, out),
            Self::Enrich(command) => command.run(config, out),
            Self::Extract(command) => command.run(out),
            Self::Rank(command) => command.run(config, out),
            Self::Vote(command) => command.run(config, out),
            Self::Simulate(command) => command.run(config, out),
            Self::Show(command) => command.run(config, out),
            Self::Decide(command) => command.run(config, out),
            Self::Undo(command) => command.run(Direction::Undo, config, out),
            Self::Redo(command) => command.run(Direction::Redo, config, out),
            Self::Annotate(command) => command.run(config, out),
            Self::Status(command) => command.run(config, out),
            Self::List(command) => command.run(config, out),
            Self::History(command) => command.run(config, out),
            Self::Tags(command) => command.run(config, out),
            Self::Queries(command) => command.run(config, out),
            Self::Conflicts(command) => command.run(config, out),
            Self::Duplicates(command) => command.run(config, out),
            Self::Export(command) => command.run(config, out),
            Self::Report(command) => command.run(config, out),
            Self::Backup(command) => command.run(config, out),
            Self::Update(command) => command.run(config, out),
            Self::Triage(command) => command.run(config, out),
            Self::Route(command) => command.run(config, out),
            Self::Projects(command) => command.run(config, out),
            Self::Settings(command) => command.run(config, out),
            Self::Llm(command) => command.run(config, out),
            Self::Models => housekeeping::models(out),
            Self::Doctor(command) => command.run(config, out),
            Self::Completions(command) => command.run(out),
            Self::Man => housekeeping::man(out),
        }
    }
}
