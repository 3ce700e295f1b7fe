export type RiskLabel =
  | 'pipe-to-shell'
  | 'encoded-exec'
  | 'disables-safety'
  | 'credential-access'
  | 'exfiltration'
  | 'hidden-persistence'
  | 'prompt-injection'
  | 'broad-destructive'
  | 'hidden-unicode'
  | 'agent-permissions'
  | 'lifts-prohibition';

export interface RiskRule {
  label: RiskLabel;
  why: string;
  /** Alternatives, matched in any case. Every repetition is bounded, which keeps the lint linear. */
  patterns: string[];
}

export const re = String.raw;

/** Anything up to the end of the line. */
export const LINE = re`[^\n]{0,240}?`;
/** More arguments of the same command. */
export const ARGS = re`[^\n|;&\x60]{0,160}?`;
/** A few more words of the same sentence. */
export const WORDS = re`(?:[^\s.;:!?]{1,30} ){0,5}?`;
/** The end of an argument. */
export const END = re`(?=$|[\s\x60"';|&),]|\.(?:\s|$))`;
export const HOME = re`(?:~|\$\{?HOME\}?|\$env:(?:USERPROFILE|HOMEPATH)|%USERPROFILE%|/(?:home|Users)/[\w$.-]{1,32}|/root)`;
