import { styledCharsFromTokens, tokenize } from '@alcalzone/ansi-tokenize';
import { renderToString } from 'ink';
import { createElement, type FunctionComponent, type ReactElement } from 'react';
import stringWidth from 'string-width';
import { pushCell, type Row } from '../../terminal/cells.ts';

const SGR = /^\x1b\[([\d;]+)m$/;
const CONTROL = /[\x00-\x1f\x7f-\x9f]/;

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
  for (const { value, styles } of styledCharsFromTokens(tokenize(line))) {
    const width = stringWidth(value);
    const style = styles.flatMap(({ code }) => SGR.exec(code)?.[1] ?? []).join(';');
    if (width > 0 && !CONTROL.test(value)) pushCell(row, value, style, Math.min(width, 2));
  }
  return row;
}
