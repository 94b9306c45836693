import { oneLine } from '../support/text.ts';
import type { ChangedFile } from './diff.ts';

export function fileLines(files: ChangedFile[]): string[] {
  return files.map(({ path, status }) => `  ${status.padEnd(8)}  ${oneLine(path)}`);
}
