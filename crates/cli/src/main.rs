//! The shapeseek command.

use std::process::ExitCode;

/// It reuses freed memory and asks for huge pages, where the system's allocator faults in fresh ones.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    shapeseek_cli::run(std::env::args_os()).into()
}
