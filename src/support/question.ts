import { createInterface } from 'node:readline/promises';

/** Asks on the terminal. Enter alone gives `usual`, and Ctrl+C or Ctrl+D is a no. */
export async function askYesOrNo(question: string, usual: boolean): Promise<boolean> {
  const prompt = createInterface(process.stdin, process.stdout);
  const answer = (await prompt.question(`${question} ${usual ? '[Y/n]' : '[y/N]'} `).catch(() => 'n')).trim();
  prompt.close();
  return answer === '' ? usual : /^y(es)?$/i.test(answer);
}
