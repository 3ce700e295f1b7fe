export type Env = Readonly<Record<string, string | undefined>>;

/** All that skillmine knows of the machine. Only `cli/` and `index.ts` take it from the process. */
export interface Host {
  /** The user's home folder. */
  home: string;
  env: Env;
  /** Milliseconds since the epoch. */
  now(): number;
}
