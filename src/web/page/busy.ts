// Whether the screen is about to change. Keys wait for that, so that each acts on what its sender expects.

let running = 0;

export async function whileBusy<T>(work: Promise<T>): Promise<T> {
  running += 1;
  try {
    return await work;
  } finally {
    running -= 1;
  }
}

export function isBusy(): boolean {
  return running > 0;
}

export async function untilIdle(): Promise<void> {
  // One call often starts the next, so wait a turn of the event loop before calling the page idle.
  do await pause(0);
  while (isBusy());
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
