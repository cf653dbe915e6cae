// The text that a person can read in an element, without what is typed into fields. It runs in the browser.
(root) => {
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE) return "";
    if (node.matches("input[type=submit], input[type=button]")) return node.checkVisibility() ? ` ${node.value} ` : "";
    if (node.matches("select")) return node.checkVisibility() ? ` ${node.selectedOptions[0]?.text ?? ""} ` : "";
    if (node.matches("textarea") || node.isContentEditable) return " ";
    const style = getComputedStyle(node);
    const visible = node.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
    if (!visible && style.display !== "contents") return "";
    const assigned = node.assignedNodes?.() ?? [];
    const text = [...(assigned.length ? assigned : (node.shadowRoot ?? node).childNodes)].map(read).join("");
    const runsOn = style.display === "inline" && node.matches("b, i, em, strong, mark, u, sub, sup");
    if (runsOn) return text;
    return style.display === "inline" && !node.matches("br") ? `\u200b${text}\u200b` : ` ${text} `;
  };
  return read(root);
}
