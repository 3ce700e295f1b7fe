import { posix, win32 } from 'node:path';
import { UsageError } from '../../core/errors.js';
import type { Env } from '../../core/host.js';
import type { Launch, ServiceKind, ServiceSpec } from './supervisor.js';

// A definition is no place for a secret, so only variables known to hold none are carried over.
const PATH_VARIABLE =
  /^(CLAUDE_CONFIG_DIR|(CODEX|COPILOT|DSH|GEMINI_CLI)_HOME|(CURSOR_DATA|OPENCLAW_STATE|PI_CODING_AGENT(_SESSION)?)_DIR|XDG_(CONFIG|DATA|STATE|CACHE)_HOME|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|CODEX_CA_CERTIFICATE)$/;
/** Claude Code needs USER to find its login in the macOS Keychain. */
const PLAIN_VARIABLE =
  /^(USER|OPENCODE_DB|LANG|LC_ALL|TZ|NO_PROXY|no_proxy|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY)|AWS_(PROFILE|REGION)|CLOUD_ML_REGION|ANTHROPIC_VERTEX_PROJECT_ID|ANTHROPIC_DEFAULT_[A-Z]+_MODEL)$/;
/** Without these, the service's model calls would take another route than the user's own. */
const URL_VARIABLE = /^((HTTPS?|ALL)_PROXY|(ANTHROPIC(_[A-Z]+)?|OPENAI)_BASE_URL)$/i;
const LOGIN_VARIABLE = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN|(OPENAI|CODEX)_API_KEY)$/;

const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin'];

export function describeLaunch(kind: ServiceKind, spec: ServiceSpec): Launch {
  const { host, node, script, stateHome, intervalSeconds } = spec;
  const paths = spec.platform === 'win32' ? win32 : posix;
  // The user's order comes first, so that the service finds the same model CLI as their terminal.
  const folders = [
    ...(host.env.PATH ?? host.env.Path ?? '').split(paths.delimiter),
    paths.dirname(node),
    ...(kind === 'schtasks' ? [] : SYSTEM_PATH),
  ];
  const env: Launch['env'] = {
    PATH: [...new Set(folders.filter((folder) => paths.isAbsolute(folder)))].join(paths.delimiter),
    SKILLMINE_HOME: stateHome,
  };
  for (const [name, value] of Object.entries(host.env)) {
    if (!value) continue;
    if (PATH_VARIABLE.test(name)) env[name] = value.startsWith('~') ? value : paths.resolve(value);
    else if (PLAIN_VARIABLE.test(name) || (URL_VARIABLE.test(name) && !hasCredentials(value))) env[name] = value;
  }
  const argv = [node, script, '--loop', ...(intervalSeconds === undefined ? [] : [String(intervalSeconds)])];
  const unfit = [...argv, ...Object.values(env), host.home].find((value) => /\p{Cc}/u.test(value));
  if (unfit) throw new UsageError(`A service cannot use ${JSON.stringify(unfit)}: it holds a control character.`);
  return { argv, env };
}

/** The names of variables that the terminal has and the service will miss. */
export function listWithheld(env: Env): string[] {
  return Object.entries(env)
    .filter(
      ([name, value]) => value && (LOGIN_VARIABLE.test(name) || (URL_VARIABLE.test(name) && hasCredentials(value))),
    )
    .map(([name]) => name);
}

function hasCredentials(url: string): boolean {
  return /[@?#]/.test(url);
}
