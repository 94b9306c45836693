import type { KeySettings } from '../../config/schema/keys.ts';
import { UserError } from '../../support/errors.ts';
import { suggest } from '../../support/text.ts';
import type { Ui } from '../ui.ts';
import type { Binding } from './binding.ts';

const DEFAULT_PREFIX = 'C-b';

export interface KeySource {
  /** Where the settings were read, for an error to name. */
  file: string;
  keys: KeySettings;
}

/** The bindings with the keys that the person has given them. */
export class Keymap {
  readonly prefix: string;
  readonly mouse: boolean;
  readonly bindings: Binding[];

  /** Later sources win. */
  constructor(defaults: Binding[], sources: KeySource[]) {
    this.prefix = sources.findLast(({ keys }) => keys.prefix)?.keys.prefix ?? DEFAULT_PREFIX;
    this.mouse = sources.findLast(({ keys }) => keys.mouse !== undefined)?.keys.mouse ?? true;
    const ids = defaults.map(({ id }) => id);
    const chosen = new Map<string, string[]>();
    const owners = new Map<string, string>();
    for (const { file, keys } of sources) {
      const fault = (id: string, text: string): Error => new UserError(`${file}: keys.bindings.${id}: ${text}`);
      const taken = new Map<string, string>();
      for (const [id, wanted] of Object.entries(keys.bindings ?? {})) {
        const usual = defaults.find((binding) => binding.id === id)?.keys;
        if (!usual) throw fault(id, `nothing has this name. ${suggest(id, ids)}`);
        if (wanted.length % usual.length !== 0) {
          throw fault(id, `give ${usual.length} keys, to stand for ${usual.join(' ')}`);
        }
        for (const key of wanted) {
          if (taken.has(key)) throw fault(id, `${key} is given to ${taken.get(key)} too`);
          taken.set(key, id);
          owners.set(key, id);
        }
        chosen.set(id, wanted);
      }
    }
    const ownerOf = (key: string): string | undefined => {
      const id = owners.get(key);
      return id && chosen.get(id)?.includes(key) ? id : undefined;
    };
    this.bindings = defaults.map((binding) => rebound(binding, chosen.get(binding.id) ?? binding.keys, ownerOf));
  }

  bindingFor(key: string): Binding | undefined {
    return this.bindings.find(({ keys }) => keys.includes(key));
  }

  /** A binding's first key, as a hint names it. */
  keyOf(id: string): string {
    return this.bindings.find((binding) => binding.id === id)?.keys[0] ?? `(${id})`;
  }
}

export function labelOf({ label, keys }: Pick<Binding, 'label' | 'keys'>): string {
  return label ?? keys.join(' ');
}

/** Each wanted key stands for the usual key in the same place, unless another binding has been given it. */
function rebound(binding: Binding, wanted: string[], ownerOf: (key: string) => string | undefined): Binding {
  const usual = binding.keys;
  const keys = wanted.filter((key) => (ownerOf(key) ?? binding.id) === binding.id);
  if (keys.join(' ') === usual.join(' ')) return binding;
  const run = (ui: Ui, key: string): void =>
    binding.run(ui, usual[wanted.indexOf(key) % usual.length] ?? usual[0] ?? '');
  return { ...binding, keys, label: undefined, run };
}
