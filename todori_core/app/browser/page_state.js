// What the page shows now. It runs in the browser.
() => {
  const root = document.documentElement;
  const shown = (element) => {
    const box = element.getBoundingClientRect();
    return box.width > 1 && box.height > 1 && element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
  };
  const drawn = (element) =>
    element.matches("img, svg, canvas, video, iframe, embed, object, input, button, select, textarea, progress") ||
    [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()) ||
    getComputedStyle(element).backgroundImage.includes("url(") ||
    (element.shadowRoot && [...element.shadowRoot.querySelectorAll("*")].some(visible));
  const visible = (element) => !element.matches("nextjs-portal, astro-dev-toolbar") && drawn(element) && shown(element);
  const body = document.body ?? root;
  const caught = /^(Application error: a |Unexpected Application Error!)/; // by Next and by React Router
  const overlay = document.querySelector("vite-error-overlay, #webpack-dev-server-client-overlay");
  return {
    blank: ![body, ...body.querySelectorAll("*")].some(visible),
    crashed: Boolean(overlay) || root.id === "__next_error__" || caught.test((body.innerText ?? "").trim()),
    overlay: (overlay?.shadowRoot?.querySelector(".message")?.textContent ?? "").trim(),
    password: [...document.querySelectorAll("input[type=password]")].some(shown),
    height: root.scrollHeight,
    overflow: root.scrollWidth - window.innerWidth,
    links: [...document.links].slice(0, 2000).map((link) => link.href),
  };
}
