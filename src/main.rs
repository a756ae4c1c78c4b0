use lookout::cli::{self, Screens};
use lookout::tui;
use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(feature = "specter")]
    // SAFETY: no other thread exists yet. This is the only way to tell fastembed where a checkpoint lies.
    unsafe {
        std::env::set_var(
            "HF_HOME",
            lookout::app::project::config::cache_folder().join("models"),
        );
    }
    // SAFETY: a plain system call. Past a limit on file size, a write should fail with a message, not kill.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    let exit = cli::run(|screens, config| match screens {
        Screens::Start => tui::open_start(config),
        Screens::Project(name) => tui::open_project(config, &name),
        Screens::Demo => tui::open_demo(config),
    });
    ExitCode::from(exit as u8)
}
