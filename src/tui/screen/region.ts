import { type AnsiCode, reduceAnsiCodesIncremental, tokenize } from '@alcalzone/ansi-tokenize';
import { renderToString } from 'ink';
import { createElement, type FunctionComponent, type ReactElement } from 'react';
import stringWidth from 'string-width';
import { pushCell, type Row } from '../../terminal/cells.ts';

const SGR = /^\x1b\[([\d;]+)m$/;
const CONTROL = /[\x00-\x1f\x7f-\x9f]/;
const NARROW = /^[ -~\u2500-\u257f]$/;

/** Has Ink draw an element, and returns cells. Only text and colours survive, so no other sequence can get out. */
export function draw(element: ReactElement, columns: number): Row[] {
  return renderToString(element, { columns }).split('\n').map(rowOf);
}

/** Ink's frames are slow, so each region of the screen is drawn apart, and only when its props change. */
export class Regions {
  /** What each region last showed, by its props. */
  readonly #drawn = new Map<string, Map<string, Row[]>>();

  /** `props` must be plain data. */
  draw<Props extends { width: number }>(name: string, component: FunctionComponent<Props>, props: Props): Row[] {
    return this.drawEach(name, component, [props]).flat();
  }

  /** For the items of a list, which are not drawn again for having moved. */
  drawEach<Props extends { width: number }>(
    name: string,
    component: FunctionComponent<Props>,
    items: Props[],
  ): Row[][] {
    const before = this.#drawn.get(name);
    const now = new Map<string, Row[]>();
    this.#drawn.set(name, now);
    return items.map((props) => {
      const key = JSON.stringify(props);
      const rows = before?.get(key) ?? draw(createElement(component, props), props.width);
      now.set(key, rows);
      return rows;
    });
  }
}

/** A line of styled text as cells. */
export function rowOf(line: string): Row {
  const row: Row = [];
  let codes: AnsiCode[] = [];
  let style = '';
  for (const token of tokenize(line)) {
    if (token.type === 'ansi') {
      codes = reduceAnsiCodesIncremental(codes, [token]);
      style = codes.flatMap(({ code }) => SGR.exec(code)?.[1] ?? []).join(';');
    } else if (token.type === 'char' && !CONTROL.test(token.value)) {
      const width = widthOf(token.value);
      if (width > 0) pushCell(row, token.value, style, Math.min(width, 2));
    }
  }
  return row;
}

/** Measuring a character is slow, and nearly all on the screen are letters and lines. */
function widthOf(character: string): number {
  return NARROW.test(character) ? 1 : stringWidth(character);
}
