fn main() -> std::process::ExitCode {
    qbide::cli::main()
}
