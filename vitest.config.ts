import { defineConfig } from 'vitest/config';
import { fontPlugin } from './scripts/font-plugin.js';
import { outlinePlugin } from './scripts/outline-plugin.js';
import { threePlugin } from './scripts/three-plugin.js';

export default defineConfig({
  plugins: [fontPlugin, outlinePlugin(), threePlugin],
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 30_000,
    maxWorkers: '100%',
    server: { deps: { inline: ['three'] } },
  },
});
