import { stringify } from 'yaml';
import { SCRIPTED_AGENT } from '../support/role.ts';

/** The config of the stored project. It is written anew on each use, as it names this machine's Node. */
export const CONFIG = stringify({
  agent: 'scripted',
  agents: { scripted: SCRIPTED_AGENT },
  isolation: 'worktree',
  roles: { PM01: {}, DEV01: { check: '! grep -r broken src' }, OPS01: { approve: true } },
  workflows: {
    feature: {
      steps: [
        { id: 'build', role: 'DEV01' },
        { id: 'polish', role: 'DEV01' },
      ],
    },
  },
});

export const ARCHIVE = new URL('v1-mid-run.tar.gz', import.meta.url).pathname;
