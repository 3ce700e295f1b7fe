import { join } from 'node:path';
import { SkillmineError } from '../../core/errors.js';
import type { Env } from '../../core/host.js';
import { parseJson } from '../../core/json.js';
import { readText } from '../../core/system/files.js';
import { listAt, textAt } from './json.js';
import { type ChildJob, type ChildResult, runChild } from './process/run-child.js';

/** What makes one installation of Codex a plain model. */
export interface CodexFlags {
  args: string[];
  /** The model catalog with all tools taken out, where the version has one. */
  catalog?: string | undefined;
}

const FEATURES = [
  ...['shell_tool', 'unified_exec', 'js_repl', 'code_mode', 'view_image', 'image_generation', 'sleep_tool'],
  ...['browser_use', 'computer_use', 'multi_agent', 'multi_agent_v2', 'goals', 'apps', 'plugins', 'tool_suggest'],
  ...['hooks', 'codex_hooks', 'memories', 'shell_snapshot', 'unbounded_connection_retries'],
  // With these on and no tools, the instructions are sent twice.
  ...['incremental_tools', 'incremental_tools_legacy'],
];

const SETTINGS = [
  'approval_policy="never"',
  'web_search="disabled"',
  'notify=[]',
  'developer_instructions=""',
  'project_doc_max_bytes=0',
];

/** Fatal in versions from before `--ignore-rules`. */
const NEWER_SETTINGS = [
  'skills.include_instructions=false',
  'agents.enabled=false',
  'include_environment_context=false',
  'include_permissions_instructions=false',
  'tools.experimental_request_user_input.enabled=false',
];

/** Asks the CLI what it knows, since an unknown flag or feature is fatal. Makes no model call. */
export async function probeCodex(job: Omit<ChildJob, 'args'>): Promise<CodexFlags> {
  const { env } = job;
  const ask = (...args: string[]): Promise<ChildResult> =>
    runChild({ ...job, args, files: {}, isAnswered: hasTurnEnded });
  const help = await ask('exec', '--help');
  // If the help is not Codex's, as with a wrapper script, skip the other probes and pass only the flags that need none.
  const isCodex = help.stdout.includes('--output-schema');
  const isNewer = isCodex && help.stdout.includes('--ignore-rules');
  const [features, servers, catalog] = await Promise.all([
    isCodex ? ask('features', 'list') : undefined,
    // Leave out the servers of plugins: they cannot be disabled by name, and are off when plugins are.
    isCodex ? ask('mcp', 'list', '--json', '-c', 'features.plugins=false') : undefined,
    isNewer ? ask('debug', 'models') : undefined,
  ]);
  const known = features?.stdout.match(/^\w+(?= .*(true|false)\s*$)/gm);
  const settings = [
    ...SETTINGS,
    ...(isNewer ? NEWER_SETTINGS : ['skills.bundled.enabled=false']),
    ...FEATURES.filter((name) => known?.includes(name) ?? true).map((name) => `features.${name}=false`),
    ...disableServers(listServers(servers, env)),
    ...limitRetries(env),
  ];
  return {
    args: [...(isNewer ? ['--ignore-rules'] : []), ...settings.flatMap((setting) => ['-c', setting])],
    catalog: catalog ? stripCatalog(catalog.stdout) : composeCatalog(readCodexFile(env, 'models_cache.json')),
  };
}

export function hasTurnEnded(stdout: string): boolean {
  return /"type": ?"turn\.(completed|failed)".*\}\s*$/m.test(stdout);
}

/** The CLI's listing can fail or hang, as it asks remote servers about their login. Then config.toml has to do. */
function listServers(listing: ChildResult | undefined, env: Env): string[] {
  const listed = parseJson(listing?.stdout ?? '');
  if (Array.isArray(listed)) return listed.flatMap((server) => textAt(server, 'name') ?? []);
  const lines = readCodexFile(env, 'config.toml').match(/^[^#\n]*mcp_servers.*/gm) ?? [];
  const names = lines.map((line) => {
    const [, bare, quoted] = /^\s*\[mcp_servers\.(?:([\w-]+)|"([^"\\]+)")/.exec(line) ?? [];
    const name = bare ?? quoted;
    if (name) return name;
    throw new SkillmineError(
      'The codex CLI could not list its MCP servers, so they cannot be switched off. Run `codex mcp list` and mend what it reports.',
    );
  });
  return [...new Set(names)];
}

/** Codex merges TOML tables, so each server is disabled by name. The inline table allows names that hold a dot. */
function disableServers(names: string[]): string[] {
  const entries = names.map((name) => `${JSON.stringify(name)}={enabled=false}`);
  return entries.length > 0 ? [`mcp_servers={${entries.join(',')}}`] : [];
}

/** By default one call makes up to 30 requests. Only providers that the user defined can be told otherwise. */
function limitRetries(env: Env): string[] {
  const tables = readCodexFile(env, 'config.toml').matchAll(/^\[model_providers\.([\w-]+)\]/gm);
  return [...tables]
    .filter(([, id]) => !id?.startsWith('amazon-bedrock'))
    .flatMap(([, id]) => [`model_providers.${id}.request_max_retries=0`, `model_providers.${id}.stream_max_retries=1`]);
}

function readCodexFile(env: Env, name: string): string {
  return readText(join(env.CODEX_HOME || join(env.HOME ?? env.USERPROFILE ?? '/', '.codex'), name));
}

/** Some tools have no flag. They are off only if the model's entry in the catalog says so. */
const NO_TOOLS = {
  tool_mode: null,
  apply_patch_tool_type: null,
  multi_agent_version: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
  // Older versions always offer view_image, but refuse to run it for a model that cannot see.
  input_modalities: ['text'],
};

/** The least that version 0.118 accepts. An entry matches every model whose name starts with its slug. */
const ANY_MODEL = {
  slug: '',
  display_name: '',
  visibility: 'hide',
  priority: 1000,
  supported_in_api: true,
  base_instructions: '',
  shell_type: 'disabled',
  supported_reasoning_levels: [],
  supports_reasoning_summaries: false,
  supports_parallel_tool_calls: false,
  support_verbosity: false,
  truncation_policy: { mode: 'bytes', limit: 10_000 },
};
const OLDER_DEFAULT_MODEL = { ...ANY_MODEL, slug: 'gpt-5.3-codex', visibility: 'list', priority: 0 };

/** The catalog that `codex debug models` printed, with the tools taken out. */
function stripCatalog(printed: string): string | undefined {
  const models = listAt(parseJson(printed), 'models');
  return models.length > 0 ? writeCatalog(models) : undefined;
}

/** For a version that cannot print its catalog. Its cache, if it has one, keeps the default model the account's own. */
function composeCatalog(cache: string): string {
  const models = listAt(parseJson(cache), 'models');
  return writeCatalog([...(models.length > 0 ? models : [OLDER_DEFAULT_MODEL]), ANY_MODEL]);
}

function writeCatalog(models: unknown[]): string {
  return JSON.stringify({ models: models.map((model) => Object.assign({}, model, NO_TOOLS)) });
}
