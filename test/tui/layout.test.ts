import fc from 'fast-check';
import { expect, test } from 'vitest';
import { INITIAL_LAYOUT, PRESETS, tiledRoles } from '../../src/api/layout.ts';
import { arrange, TREE } from '../../src/tui/layout.ts';
import { restingRoles } from '../../src/tui/tiling/resting.ts';

const idsOf = (count: number) => Array.from({ length: count }, (_, index) => `DEV${index}`);

function wishes(order: string[], more = {}) {
  const [focus] = order;
  const layout = { ...INITIAL_LAYOUT, order };
  return { layout, paneCount: order.length, focus, lastPane: focus, firstShown: 0, ...more };
}

test('at any size the tiles fill the screen, none is too small, and the focused one is among them', () => {
  const size = fc.record({ cols: fc.integer({ min: 40, max: 300 }), rows: fc.integer({ min: 13, max: 90 }) });
  const team = fc.tuple(fc.integer({ min: 1, max: 16 }), fc.nat(15), fc.constantFrom(...PRESETS), fc.boolean());
  const property = fc.property(
    size,
    team,
    fc.subarray(idsOf(16)),
    ({ cols, rows }, [count, at, preset, treeHidden], resting) => {
      const order = idsOf(count);
      const focus = order[at % count];
      const layout = { ...INITIAL_LAYOUT, order, preset };
      const { tiles, tabs } = arrange(wishes(order, { layout, focus, lastPane: focus, treeHidden, resting }), {
        cols,
        rows,
      });
      const panes = tiles.filter(({ id }) => id !== TREE);

      expect(panes.map(({ id }) => id)).toContain(focus);
      expect(tabs).toBe(panes.length < count);
      const small = panes.filter(({ width, height }) => width < 40 || height < 11);
      expect(small.filter(({ id, height }) => height > 1 || id === focus || !resting.includes(id))).toEqual([]);
      // Each tile with the divider to its right, which for the last is just off the screen.
      const covered = new Uint8Array((cols + 1) * rows);
      for (const { x, y, width, height } of tiles) {
        for (let row = y; row < y + height; row++)
          for (let at = x; at <= x + width; at++) covered[row * (cols + 1) + at]++;
      }
      expect(covered.subarray(tabs ? cols + 1 : 0, -(cols + 1)).every((times) => times === 1)).toBe(true);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test.each([
  [200, 50, false, 12],
  [200, 50, true, 16],
  [80, 24, false, 2],
  [50, 20, false, 1],
])('of 16 roles at %ix%i, with the tree hidden: %s, %i show', (cols, rows, treeHidden, shown) => {
  const { tiles } = arrange(wishes(idsOf(16), { treeHidden }), { cols, rows });
  expect(tiles.filter(({ id }) => id !== TREE)).toHaveLength(shown);
});

test('a role that works in an editor is a tab, and has the screen only while it has the focus', () => {
  const editor = { id: 'ED01', agent: 'external' };
  const order = tiledRoles([editor, { id: 'PM01', agent: 'claude' }]);
  const shown = (focus: string) => arrange(wishes(order, { paneCount: 2, focus }), { cols: 200, rows: 50 });

  expect(shown('PM01')).toMatchObject({ tabs: true, tiles: [{ id: 'PM01' }, { id: TREE }] });
  expect(shown('ED01')).toMatchObject({ tabs: true, tiles: [{ id: 'ED01' }] });
  expect(tiledRoles([editor])).toEqual(['ED01']);
});

test.each([
  [200, 50, 4, 0],
  [150, 40, 5, 3],
  [80, 24, 2, 1],
])('at %ix%i, of %i roles with one at work, %i fold', (cols, rows, count, folded) => {
  const order = idsOf(count);
  const { tiles, tabs } = arrange(wishes(order, { resting: order.slice(1).reverse() }), { cols, rows });
  expect(tabs).toBe(false);
  expect(tiles.filter(({ height }) => height === 1).map(({ id }) => id)).toEqual(order.slice(count - folded));
});

test("a pool's stopped roles may fold at any time, and idle ones only beside work", () => {
  const team = (...states: string[]) => states.map((state, index) => ({ id: `DEV${index}`, state, ticket: null }));
  expect(restingRoles(team('idle', 'stopped', 'idle', 'starting'), [])).toEqual(['DEV1']);
  expect(restingRoles(team('idle', 'stopped', 'idle', 'working'), [])).toEqual(['DEV1', 'DEV2', 'DEV0']);
});
