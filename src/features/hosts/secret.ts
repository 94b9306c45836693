import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { stateFile } from '../../api/runtime.ts';
import { createWhole } from '../../support/files.ts';

export type Sign = (text: string) => string;

/** Signs text with a secret of this project's, which never leaves this machine. */
export function signerFor(root: string): Sign {
  const file = stateFile(root, 'key');
  if (!existsSync(file)) createWhole(file, randomBytes(32), 0o600);
  const secret = readFileSync(file);
  return (text) => createHmac('sha256', secret).update(text).digest('hex');
}
