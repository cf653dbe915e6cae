// How much of the page has something on it. It runs in the browser.
() => {
  const MARGIN = 24;
  const NARROWEST = 640; // so that a desktop's picture is not taken for a phone's
  const root = document.documentElement;
  let [left, right, bottom] = [Infinity, 0, 0];
  const include = (box) => {
    if (box.width < 1 || box.height < 1) return;
    left = Math.min(left, box.left + scrollX);
    right = Math.max(right, box.right + scrollX);
    bottom = Math.max(bottom, box.bottom + scrollY);
  };
  const isDrawn = (element) => {
    if (element.matches("img, svg, canvas, video, iframe, embed, object, input, button, select, textarea, progress, meter, hr")) return true;
    const style = getComputedStyle(element);
    const isPainted = style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.backgroundImage !== "none";
    const isBackdrop = element.offsetHeight >= innerHeight && !style.backgroundImage.includes("url(");
    return (isPainted && !isBackdrop) || style.borderWidth !== "0px" || element.childElementCount + element.textContent.length === 0;
  };
  const measure = (parent) => {
    for (const node of parent.childNodes) {
      if (node.nodeType === Node.TEXT_NODE && node.data.trim()) {
        const range = document.createRange();
        range.selectNode(node);
        include(range.getBoundingClientRect());
      } else if (node.nodeType === Node.ELEMENT_NODE && !node.matches("nextjs-portal, astro-dev-toolbar")) {
        if (isDrawn(node)) include(node.getBoundingClientRect());
        measure(node);
        if (node.shadowRoot) measure(node.shadowRoot);
      }
    }
  };
  measure(document.body ?? root);
  // The right margin is as wide as the left one, so that what is centred stays so.
  const width = bottom ? right + Math.max(left, MARGIN) : innerWidth;
  return {
    width: Math.ceil(Math.min(innerWidth, Math.max(width, NARROWEST))),
    height: Math.ceil(Math.min(Math.max(root.scrollHeight, innerHeight), Math.max(bottom + MARGIN, 120))),
  };
}
