import fuzzysort from 'fuzzysort';

export interface PaletteEntry {
  /** A command's name, or a binding's. */
  name: string;
  /** The arguments that follow it, or the keys that do the same. */
  usage: string;
  summary: string;
  /** When Enter runs it. Otherwise Enter only completes its name, so that no loose match can stop the team. */
  runs: 'when chosen' | 'when named' | 'with arguments';
  run(args: string[]): void;
}

/** The entries that a line may mean, best first. Once a whole name and a space are typed, that one alone. */
export function matching(entries: PaletteEntry[], line: string): PaletteEntry[] {
  const named = entries.find(({ name }) => line.trimStart().startsWith(`${name} `));
  if (named || line.trim() === '') return named ? [named] : entries;
  const by = (key: 'name' | 'summary'): PaletteEntry[] =>
    fuzzysort.go(line, entries, { key, threshold: 0, limit: entries.length }).map(({ obj }) => obj);
  return [...new Set([...by('name'), ...by('summary')])];
}
