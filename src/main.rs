//! The `ilp` command.

mod cli;

#[global_allocator]
static ALLOCATOR: ilp::base::memory::CountingAllocator = ilp::base::memory::CountingAllocator;

fn main() -> std::process::ExitCode {
    (cli::main() as u8).into()
}
