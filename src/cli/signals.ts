/** Aborts on the first SIGINT, SIGTERM or SIGHUP, so that work ends cleanly. A second one ends the process at once. */
export function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.once(name, () => controller.abort());
  return controller.signal;
}

/** For a process that a loop has started. It also aborts when that loop says so. */
export function abortWithLoop(): AbortSignal {
  const told = new AbortController();
  process.on('message', (message) => message === 'stop' && told.abort());
  // The loop was killed. Leaving at once frees the lock and ends the model processes.
  process.on('disconnect', () => process.exit(1));
  if (!process.connected) process.exit(1);
  return AbortSignal.any([told.signal, abortOnSignals()]);
}
