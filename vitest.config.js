import { defineConfig } from 'vitest/config';

// The timeouts only catch hangs: speed is the benchmark's business.
export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/hosts/**'],
          testTimeout: 240_000,
        },
      },
      { test: { name: 'hosts', include: ['test/hosts/*.test.ts'], testTimeout: 240_000 } },
    ],
  },
});
