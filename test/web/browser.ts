import { join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import which from 'which';

let browser: Browser | undefined;
afterAll(() => browser?.close());

/** Opens the page as on a phone. The test fails if a script throws, or anything is loaded from elsewhere. */
export async function browse(url: URL, width = 390) {
  // Names under .test stand for a proxy's, and lead to this machine.
  const args = ['--host-resolver-rules=MAP *.test 127.0.0.1'];
  browser ??= await chromium.launch({ executablePath: which.sync('chromium'), args });
  const context = await browser.newContext({ viewport: { width, height: 800 } });
  const page = await context.newPage();
  page.setDefaultTimeout(40_000);
  const faults: string[] = [];
  page.on('request', (request) => new URL(request.url()).origin !== url.origin && faults.push(request.url()));
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (line) => /Content.Security/.test(line.text()) && faults.push(line.text()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url.href);

  const button = (name: string, where = 'body') => page.locator(where).getByRole('button', { name, exact: true });
  const text = (words: string | RegExp, where = 'body') =>
    page.locator(where).getByText(words).filter({ visible: true }).first();
  return {
    page,
    button,
    press: (name: string, where?: string) => button(name, where).click(),
    follow: (name: string, where = 'body') => page.locator(where).getByRole('link', { name }).first().click(),
    see: (words: string | RegExp, where?: string) =>
      text(words, where)
        .waitFor()
        .catch(async () => {
          throw new Error(`Timed out waiting for ${words} in:\n${await page.locator('body').innerText()}`);
        }),
    /** Taps one spot twice, whatever is there by the second time. */
    async tapTwice(name: string) {
      await button(name).click({ trial: true });
      const { x, y, width: wide, height } = await button(name).boundingBox();
      await page.mouse.click(x + wide / 2, y + height / 2, { clickCount: 2, delay: 100 });
    },
    /** Nothing may stick out sideways. With SCREENSHOTS set to a folder, it saves the view there in both themes. */
    async fits(name: string) {
      expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth')).toBe(0);
      for (const colorScheme of process.env.SCREENSHOTS ? (['dark', 'light'] as const) : []) {
        await page.emulateMedia({ colorScheme });
        const path = join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`);
        await page.screenshot({ path, fullPage: true, animations: 'disabled' });
      }
    },
  };
}
