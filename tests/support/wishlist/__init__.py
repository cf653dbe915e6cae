"""A scripted model that takes the example shop through all four skills. It proves plumbing, not prompts."""

import re
from pathlib import Path

from tests.support.model import bash, call, in_turn
from tests.support.team import Team, relay

PLAN = Path(__file__).with_name("plan.yaml").read_text()
SKILLS = ["/todoist-ticket wishlist.md", "/todoist-sprint low", "/todoist-execute", "/todoist-review"]

STORE = '''"""What a shopper has saved for later."""

from dataclasses import dataclass, field

from shop.catalogue import find_product


@dataclass
class Wishlist:
    prices: dict[str, int] = field(default_factory=dict)  # by SKU, on the day of saving

    def add(self, sku: str) -> None:
        product = find_product(sku)
        self.prices.setdefault(product.sku, product.price)
'''
WISH = """def wish(options: argparse.Namespace, storage: Storage) -> None:
    wishlist = Wishlist(storage.load("wishlist"))
    wishlist.add(options.sku)
    storage.save("wishlist", wishlist.prices)
"""
WISH_TEST = """from shop.wishlist import Wishlist


def test_saving_twice_keeps_one_entry():
    wishlist = Wishlist()
    wishlist.add("MUG")
    wishlist.add("mug")
    assert wishlist.prices == {"MUG": 1450}
"""
SHOW = """def show_wishlist(options: argparse.Namespace, storage: Storage) -> None:
    saved = map(find_product, storage.load("wishlist"))
    lines = [f"{product.name} {format_price(product.price)}" for product in saved]
    print("\\n".join(lines) or "Nothing is saved.")
"""
SHOW_TEST = """def test_the_wishlist_shows_the_newest_first(shop):
    assert shop("wishlist") == "Nothing is saved.\\n"
    shop("wish", "MUG")
    shop("wish", "TEA")
    assert shop("wishlist") == "Sencha, 100 g $8.99\\nStoneware mug $14.50\\n"
"""
UNWISH = """def unwish(options: argparse.Namespace, storage: Storage) -> None:
    saved = storage.load("wishlist")
    saved.pop(find_product(options.sku).sku, None)
    storage.save("wishlist", saved)
"""
UNWISH_TEST = """def test_a_product_can_be_taken_off_the_wishlist(shop):
    shop("wish", "MUG")
    shop("unwish", "MUG")
    assert shop("wishlist") == "Nothing is saved.\\n"
"""


def edit(job, name, *replacements):
    yield call("Read", file_path=str(job.root / name))
    for old, new in replacements:
        result = yield call("Edit", file_path=str(job.root / name), old_string=old, new_string=new)
        assert not result.is_error, result.text


def add_command(job, name, function, *others):
    handler = re.match(r"def (\w+)", function)[1]
    lines = [
        f'sub = commands.add_parser("{name}")',
        f"sub.set_defaults(run={handler})",
        "return parser",
    ]
    if "options.sku" in function:
        lines.insert(1, 'sub.add_argument("sku")')
    parser = ("return parser", "\n    ".join(lines))
    yield from edit(
        job, "shop/cli.py", ("def build_parser", f"{function}\n\ndef build_parser"), parser, *others
    )


def add_test(job, test):
    yield from edit(job, "tests/test_cli.py", ("def test_a_refusal", f"{test}\n\ndef test_a_refusal"))


def build(job):
    """The second story is wrong at first, so that a real test fails and it takes a fix round."""
    if job.title.startswith("Save"):
        yield from job.write({"shop/wishlist.py": STORE, "tests/test_wishlist.py": WISH_TEST})
        imports = ("import Storage\n", "import Storage\nfrom shop.wishlist import Wishlist\n")
        yield from add_command(job, "wish", WISH, imports)
        yield (
            "files: 3 | new: 2 | edit: 1 | delete: 0\nshop/wishlist.py — new store\n"
            "shop/cli.py — add the wish command\ntests/test_wishlist.py — cover saving twice\n"
            "contract: Wishlist.add(sku) is idempotent\nsummary: wishlist saved per shopper"
        )
    elif job.title.startswith("See") and job.attempt == 0:
        yield from add_command(job, "wishlist", SHOW, ("import PRODUCTS", "import PRODUCTS, find_product"))
        yield from add_test(job, SHOW_TEST)
        yield "shop/cli.py:44-48 — list them\ntests/test_cli.py:30-34 — cover the order\nverified: ok"
    elif job.title.startswith("See"):
        assert "test_the_wishlist_shows_the_newest_first" in job.brief
        yield from edit(
            job,
            "shop/cli.py",
            ('product, storage.load("wishlist"))', 'product, reversed(storage.load("wishlist")))'),
        )
        assert not (yield bash("pytest tests/test_cli.py")).is_error
        yield job.receipt(["shop/cli.py"])
    else:
        yield from add_command(job, "unwish", UNWISH)
        yield from add_test(job, UNWISH_TEST)
        yield "shop/cli.py:50-53 — add the unwish command\ntests/test_cli.py:37-40 — cover it\nverified: ok"


def locate(job):
    line = (yield bash("grep -n 'def build_parser' shop/cli.py")).text.partition(":")[0]
    yield f"Defs:\nshop/cli.py:{line} — build_parser\nTests:\ntests/test_cli.py:7 — shop\n1 defs, 0 refs."


def review(job):
    name = {"Save": "wish", "See": "show_wishlist", "Take": "unwish"}[job.title.split()[0]]
    line = (yield bash(f"git grep -n 'def {name}(' shop/cli.py")).text.split(":")[1]
    yield "".join(f"ok {number} shop/cli.py:{line}\n" for number in range(1, job.criteria + 1)) + "No issues."


class WishlistTeam(Team):
    def __init__(self, root):
        super().__init__(root, investigator=locate, builder=build, reviewer=review)

    def reply(self, request):
        if request.agent != "main":
            return super().reply(request)
        plan = ".todori/plans/wishlist.yaml"
        if "<command-name>/todori:todoist-ticket" in request.text:
            write = call("Write", file_path=str(self.root / plan), content=PLAN)
            calls = [
                call("Read", file_path=str(self.root / "wishlist.md")),
                write,
                bash(f"todori ticket {plan} --spec wishlist.md"),
            ]
        elif "<command-name>/todori:todoist-sprint" in request.text:
            calls = [bash("todori sprint --budget low --apply")]
        else:
            return relay(request)
        assert not any(result.is_error for result in request.results), request.latest
        return in_turn(*calls, request.result and request.result.text)(request)
