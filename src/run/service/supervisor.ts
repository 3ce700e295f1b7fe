import { readFileSync } from 'node:fs';
import { shippedPath } from '../../config/paths.js';
import { SkillmineError } from '../../core/errors.js';
import type { Host } from '../../core/host.js';
import { runTool } from '../../core/system/run.js';

/** In every definition that skillmine writes. Later versions know their own by it, so it must never change. */
export const MARKER = 'Written by skillmine.';

export type ServiceKind = 'launchd' | 'systemd' | 'schtasks';

export interface ServiceSpec {
  host: Host;
  platform: NodeJS.Platform;
  /** SKILLMINE_HOME. This, `node` and `script` are absolute. */
  stateHome: string;
  node: string;
  script: string;
  /** Left out, the config sets the schedule. */
  intervalSeconds?: number | undefined;
}

/** What a definition starts. */
export interface Launch {
  argv: string[];
  env: Record<string, string>;
}

/** One platform's service manager. */
export interface Supervisor {
  encoding: 'utf8' | 'utf16le';
  locate(spec: ServiceSpec): string | Promise<string>;
  render(launch: Launch, spec: ServiceSpec): string;
  parse(definition: string): Launch;
  /** The definition in force, for a manager that keeps its own copy. */
  query?(spec: ServiceSpec): Promise<string | undefined>;
  /** A command that passes if the manager can be used. */
  probe: [tool: string, ...args: string[]];
  /** Starts the definition at `locate`, in place of any that runs. Returns advice for the user. */
  start(spec: ServiceSpec): Promise<string[]>;
  stop(spec: ServiceSpec): Promise<void>;
  /** Runs once the definition is gone, even if the manager cannot be used. */
  forget?(spec: ServiceSpec): Promise<void>;
  isRunning(spec: ServiceSpec): Promise<boolean>;
}

/** Fills in one pass, so a value that looks like a placeholder stays as it is. */
export function fillTemplate(path: string, values: Record<string, string>): string {
  const all: Record<string, string> = { marker: MARKER, ...values };
  return readFileSync(shippedPath(path), 'utf8').replace(/\{\{(\w+)\}\}/g, (whole, name) => all[name] ?? whole);
}

export async function runOrThrow(spec: ServiceSpec, tool: string, args: string[]): Promise<void> {
  const { ok, reason } = await runTool(spec.host.env, tool, args);
  if (!ok) throw new SkillmineError(`\`${tool} ${args.join(' ')}\` failed: ${reason}\nMend that, then try again.`);
}

export function escapeXml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function unescapeXml(text: string): string {
  const characters: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
  return text.replace(/&(\w+);/g, (whole, name) => characters[name] ?? whole);
}
