"""Rust's tools and commands."""

from todori_core.languages.commands import ALWAYS, Commands, Usage, each
from todori_core.languages.tool import ReadOnlyMode, Tool

_BUILD = (
    "-q -v -p= -j= -F= --quiet --verbose --package= --workspace --all --exclude= --all-targets --lib --bins "
    "--bin= --tests --test= --examples --example= --features= --all-features --no-default-features --release "
    "--locked --offline --frozen --message-format= --color= --manifest-path=PATH"
)
_TEST = (
    f"{_BUILD} --doc --no-run --no-fail-fast --nocapture --no-capture --show-output --exact --ignored "
    "--include-ignored --list --skip= --test-threads="
)
_READ_ONLY = ReadOnlyMode("qp:", "quiet package= workspace all-targets all-features tests lib locked offline")

CARGO_TEST = Tool(
    "cargo-test",
    "tests",
    "cargo test",
    "--workspace",
    report="--no-fail-fast -- --show-output",
    only_once=("--no-fail-fast", "--show-output"),
    compiles=True,
    flags=_TEST,
)
CARGO_CHECK = Tool(
    "cargo-check",
    "types",
    "cargo check",
    "--workspace --all-targets",
    compiles=True,
    flags=_BUILD,
    read_only=_READ_ONLY,
)
CLIPPY = Tool(
    "cargo-clippy",
    "lint",
    "cargo clippy",
    "--workspace --all-targets",
    unsafe=("--fix",),
    compiles=True,
    flags=f"{_BUILD} -D= -W= -A= --no-deps --fix --allow-dirty --allow-staged",
    writes="--fix",
    read_only=_READ_ONLY._replace(harmless_end=("--", "-D", "warnings")),
)
RUSTFMT = Tool(
    "cargo-fmt",
    "format",
    "cargo fmt",
    "--all",
    check_mode="--check",
    printer="rustfmt",
    read_only=ReadOnlyMode("", "check all", ("check",)),
)
TOOLS = (CARGO_TEST, CARGO_CHECK, CLIPPY, RUSTFMT)

COMMANDS = Commands(
    other_tools=(Usage("cargo nextest run", _TEST), Usage("cargo build", _BUILD)),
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
    folder_options={"cargo": ("-C",)},
)
