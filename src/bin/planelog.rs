//! The command. It lives in the library, so that the parts it uses need not be public.

fn main() -> std::process::ExitCode {
    planelog::__command()
}
