"""Finding the page that shows a template, in a running application."""

from tests.audit.web_apps import configure
from todori_core.app.finding import apps_of
from todori_core.app.running import running_app
from todori_core.audit.ui.site import Site

TEMPLATES = {
    "menu.html": "<h1>Our teas</h1>\n{% for tea in teas %}<li>{{ tea }}</li>{% endfor %}",
    "join.html": "<h1>{{ _('Become a member') }}</h1>",
    "about/index.html.haml": "%h1= t('.title')",
    "goodbye.html": "<h1>You have left</h1>",
    "mail.html": "<p>Your order is on its way</p>",
}
PAGES = {
    "index.html": '<a href="/a.html">A</a> <a href="about/">About</a> <a href="/logout.html">Leave</a>',
    "a.html": '<h1>Our\n   teas</h1> <a href="b.html#top">B</a>',
    "b.html": "<h1>Become a member</h1>",
    "about/index.html": "<h1>Who we are</h1>",
    "logout.html": "<h1>You have left</h1>",
}


def test_a_template_is_found_by_its_text_or_its_name_and_no_logout_is_followed(quick):
    quick.repo.commit(PAGES)
    configure(quick.repo)
    [app] = apps_of(quick.repo.project)
    with running_app(quick.repo.project, "HEAD", app) as running:
        site = Site(running)
        pages = [site.page_showing(template, TEMPLATES) for template in TEMPLATES]
    assert pages == ["/a.html", "/b.html", "/about/", None, None]
