/** Keeps every node that it can, and with it the focus, the selection, scrolling and half-typed text. */
export function patch(node, next) {
  if (node.isEqualNode(next)) return;
  for (const name of new Set([...node.getAttributeNames(), ...next.getAttributeNames()])) {
    if (name === 'open') continue;
    if (next.hasAttribute(name)) node.setAttribute(name, next.getAttribute(name));
    else node.removeAttribute(name);
  }
  const kindOf = (child) => `${child.nodeName} ${child.dataset?.key}`;
  const spare = new Map();
  for (const child of [...node.childNodes].reverse()) {
    if (!spare.has(kindOf(child))) spare.set(kindOf(child), []);
    spare.get(kindOf(child)).push(child);
  }
  // Text is never kept: matching it up would move the elements between, and a moved element loses the focus.
  const pairs = [...next.childNodes].map((wanted) => [wanted.tagName && spare.get(kindOf(wanted))?.pop(), wanted]);
  for (const child of [...spare.values()].flat()) child.remove();
  let place = node.firstChild;
  for (const [kept, wanted] of pairs) {
    if (kept === place) place = place.nextSibling;
    else node.insertBefore(kept ?? wanted, place);
    if (kept) patch(kept, wanted);
  }
}
