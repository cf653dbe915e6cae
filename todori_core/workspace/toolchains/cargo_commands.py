"""What Rust's commands do."""

from todori_core.workspace.toolchains.usage import ALWAYS, Commands, Usage, each

_BUILD = (
    "-q -v -p= -j= -F= --quiet --verbose --package= --workspace --all --exclude= --all-targets --lib --bins "
    "--bin= --tests --test= --examples --example= --features= --all-features --no-default-features --release "
    "--locked --offline --frozen --message-format= --color= --manifest-path=PATH"
)
_TEST = (
    f"{_BUILD} --doc --no-run --no-fail-fast --nocapture --no-capture --show-output --exact --ignored "
    "--include-ignored --list --skip= --test-threads="
)

COMMANDS = Commands(
    tools=(
        Usage("cargo test", _TEST),
        Usage("cargo nextest run", _TEST),
        Usage("cargo check", _BUILD),
        Usage("cargo build", _BUILD),
        Usage(
            "cargo clippy",
            f"{_BUILD} -D= -W= -A= --no-deps --fix --allow-dirty --allow-staged",
            writes="--fix",
        ),
    ),
    generators=(
        Usage("cargo fmt", "-q -p= --all --check --package= --manifest-path=PATH", writes=ALWAYS),
        Usage("rustfmt", "--check --edition=", writes=ALWAYS),
        Usage("cargo --version"),
    ),
    installers=(
        *each("cargo", "add, remove, rm, install, binstall, uninstall, update"),
        *each("rustup", "install, update, toolchain install, component add, target add"),
    ),
    publishers=each("cargo", "publish, yank"),
    valued="--config --color -Z",
    variables=(r"RUST_(BACKTRACE|LOG|TEST_THREADS)=[\w,=:]*", r"CARGO_TERM_COLOR=\w+"),
)
