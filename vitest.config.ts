import { defineConfig } from 'vitest/config';
import { fontPlugin } from './scripts/font-plugin.js';

export default defineConfig({
  plugins: [fontPlugin],
  test: { include: ['test/**/*.test.ts'], testTimeout: 30_000, maxWorkers: '100%' },
});
