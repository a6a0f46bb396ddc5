// Lists the text that a page has no room for: text that runs into other text, or out of a box that is drawn around it.
() => {
  const SLACK = 2; // pixels
  // These lay themselves out, or lie over the page on purpose.
  const LEFT_OUT = "svg, .katex, .CodeMirror, .hidden, .skip, .packets, select, textarea";
  const name = (node) => `"${node.data.trim().slice(0, 30)}" in ${node.parentElement.cloneNode().outerHTML.slice(0, 70)}`;
  const ancestors = (element) => (element === document.body ? [] : [element, ...ancestors(element.parentElement)]);
  const [lines, faults] = [[], new Set()];

  /** The part of a line of text that shows. Reports the line if it leaves a box with a border or a background. */
  function visiblePart(node, { left, right, top, height }) {
    // The middle half of a line holds its letters. Tightly set lines overlap above and below it.
    const part = { node, left, right, top: top + height / 4, bottom: top + (3 * height) / 4 };
    for (const element of ancestors(node.parentElement)) {
      const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
      if (["inline", "contents"].includes(style.display)) continue;
      const isDrawn = style.borderRightWidth !== "0px" || style.backgroundColor !== "rgba(0, 0, 0, 0)";
      const sticksOut = Math.max(box.left - part.left, part.right - box.right, box.top - part.top, part.bottom - box.bottom);
      if (style.overflowX !== "visible") {
        Object.assign(part, { left: Math.max(part.left, box.left), right: Math.min(part.right, box.right) });
        Object.assign(part, { top: Math.max(part.top, box.top), bottom: Math.min(part.bottom, box.bottom) });
        if (part.right - part.left <= SLACK || part.bottom <= part.top) return null;
      } else if (isDrawn && sticksOut > SLACK) faults.add(`sticks out: ${name(node)}`);
      if (["sticky", "fixed"].includes(style.position)) part.layer ??= element;
    }
    return part;
  }

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const parent = node.parentElement;
    if (!node.data.trim() || parent.closest(LEFT_OUT) || !parent.checkVisibility({ visibilityProperty: true })) continue;
    const range = new Range();
    range.setStart(node, node.data.search(/\S/));
    range.setEnd(node, node.data.trimEnd().length);
    lines.push(...[...range.getClientRects()].map((line) => visiblePart(node, line)).filter(Boolean));
  }

  // Two links side by side need a gap, or they read as one.
  const linkOf = (line) => line.node.parentElement.closest("nav a");
  const gapBetween = (a, b) => (linkOf(a) && linkOf(b) && linkOf(a) !== linkOf(b) ? 8 : -SLACK);
  lines.forEach((a, index) => {
    for (const b of lines.slice(index + 1)) {
      if (a.node === b.node || a.layer !== b.layer || a.bottom <= b.top || b.bottom <= a.top) continue;
      if (Math.max(a.left - b.right, b.left - a.right) < gapBetween(a, b)) faults.add(`${name(a.node)} runs into ${name(b.node)}`);
    }
  });
  return [...faults].slice(0, 5);
}
