import { columns } from '../../../support/columns.ts';
import type { Section } from './sections.ts';

export function asText(sections: Section[]): string {
  return sections.map(({ rows, note }) => [columns(rows), note].filter(Boolean).join('\n')).join('\n\n');
}

export function asMarkdown(sections: Section[]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const table = ([head, ...body]: string[][]): string[] =>
    head ? [[line(head), line(head.map(() => '---')), ...body.map((row) => line(row.map(literal)))].join('\n')] : [];
  return sections.flatMap(({ rows, note }) => [...table(rows), ...(note ? [note] : [])]).join('\n\n');
}

/** A title stays text wherever the report is pasted, and a timeline keeps its spaces. */
function literal(cell: string): string {
  return /^│[ ░█─]+│$/.test(cell) ? `\`${cell}\`` : cell.replace(/[\\`*_[\]<>|~&@#!]/g, '\\$&');
}
