import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    // Many tests wait on a child process or on the disk, which leaves a core free for another.
    maxWorkers: '150%',
    // No test mocks a module, so the source is loaded once for each worker and not for each file.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
