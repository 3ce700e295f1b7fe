import { parseJson } from '../../core/json.js';
import { listAt } from './json.js';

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
export function stripCatalog(printed: string): string | undefined {
  const models = listAt(parseJson(printed), 'models');
  return models.length > 0 ? writeCatalog(models) : undefined;
}

/** For a version that cannot print its catalog. Its cache, if it has one, keeps the default model the account's own. */
export function composeCatalog(cache: string): string {
  const models = listAt(parseJson(cache), 'models');
  return writeCatalog([...(models.length > 0 ? models : [OLDER_DEFAULT_MODEL]), ANY_MODEL]);
}

function writeCatalog(models: unknown[]): string {
  return JSON.stringify({ models: models.map((model) => Object.assign({}, model, NO_TOOLS)) });
}
