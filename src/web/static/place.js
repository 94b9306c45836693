// Where the reader is: the part of the address after the #, and how far they had scrolled there.
/** These belong to the tree, and go along to wherever a link leads. */
const OF_THE_TREE = ['q', 'open', 'all', 'older'];
const narrow = matchMedia('(max-width: 860px)');
const positions = new Map();
let shown = null;
let tapped = null;

history.scrollRestoration = 'manual';

export function place() {
  return new URLSearchParams(location.hash.slice(1));
}

/** A link that leads back to what is open now. */
export function placeLink() {
  return `#${new URLSearchParams([...place()].filter(([name]) => !OF_THE_TREE.includes(name)))}`;
}

/** Names what is open, apart from how it is filtered or folded. */
export function viewName() {
  return ['ticket', 'tab', 'role'].map((name) => place().get(name) ?? '').join('/');
}

export function go(hash, link = null) {
  const next = new URLSearchParams(hash.slice(1));
  for (const [name, value] of place()) if (OF_THE_TREE.includes(name)) next.set(name, value);
  tapped = link;
  history.pushState(null, '', `#${next}`);
}

export function alter(changes) {
  const next = new URLSearchParams(
    Object.entries({ ...Object.fromEntries(place()), ...changes }).filter(([, it]) => it),
  );
  history.replaceState(null, '', `#${next}`);
}

/** Draws the page. A view that the reader comes back to has the link that they left by where it was. */
export function keepingPosition(draw) {
  const [from, to] = [shown, viewName()];
  if (from !== to) positions.set(from, { y: scrollY, link: tapped, top: tapped?.getBoundingClientRect().top });
  draw();
  if (from === to) return;
  [shown, tapped] = [to, null];
  // Beside the detail, the overview never went away.
  if (!narrow.matches) return;
  const { y = 0, link, top } = positions.get(to) ?? {};
  const isThere = link?.isConnected && link.closest('#overview')?.checkVisibility();
  scrollTo(0, isThere ? scrollY + link.getBoundingClientRect().top - top : y);
}
