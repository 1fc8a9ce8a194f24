fn main() -> std::process::ExitCode {
    exp::main()
}
