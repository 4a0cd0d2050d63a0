import { defineConfig } from '@playwright/test';
import { findProgram } from './browsers';

export default defineConfig({
  testMatch: '*/test/*.spec.ts',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 1,
  outputDir: '../target/playwright',
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 860 },
    actionTimeout: 20_000,
    launchOptions: {
      executablePath: findProgram('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']),
      // No request can leave the machine.
      args: [
        '--disable-gpu',
        '--disable-quic',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ],
    },
  },
});
