import type { ModelRequest } from '../backend.js';
import { listAt, textAt } from '../json.js';

/** One API's way to ask and answer. */
export interface Dialect {
  headers(key: string | undefined): Record<string, string>;
  body(request: ModelRequest, takes: Takes): object;
  read(reply: unknown): { text: string; isCutOff: boolean; refusal?: string | undefined };
}

/** Anthropic's structured output refuses a schema with these. */
const BOUNDS = /^(minimum|maximum|multipleOf|minLength|maxLength|minItems|maxItems)$/;
/** Thinking is paid for, and counts against the reply's limit. The newest models refuse to turn it off. */
const EFFORT = 'low';
/** In Chat Completions, naming an effort would turn thinking on for other models. */
const THINKS_UNASKED = /(?:^|[/.])(?:o\d|gpt-(?:[5-9]|oss)|claude-[a-z]+-[5-9])/i;

export function createOpenAiDialect(url: URL): Dialect {
  // OpenAI's newer models refuse the old name. Ollama ignores the new one, which would leave the reply unbounded.
  const limitFields = ['max_tokens', 'max_completion_tokens'];
  if (url.hostname === 'api.openai.com') limitFields.reverse();

  return {
    headers: bearer,
    body: ({ instructions, input, model, schema, maxOutputTokens }, takes) => ({
      model: model ?? undefined,
      messages: [
        { role: 'system', content: instructions },
        { role: 'user', content: input },
      ],
      stream: false,
      [String(limitFields[takes('usual limit field') ? 0 : 1])]: maxOutputTokens,
      ...(THINKS_UNASKED.test(model ?? '') && takes('effort') && { reasoning_effort: EFFORT }),
      ...(takes('schema')
        ? { response_format: { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } } }
        : takes('json mode') && { response_format: { type: 'json_object' } }),
    }),
    read(reply) {
      const finish = textAt(reply, 'choices.0.finish_reason');
      return {
        text: textAt(reply, 'choices.0.message.content') ?? joinText(listAt(reply, 'choices.0.message.content')),
        isCutOff: finish === 'length',
        refusal: finish === 'content_filter' ? finish : textAt(reply, 'choices.0.message.refusal'),
      };
    },
  };
}

export function createAnthropicDialect(isTokenFile: boolean): Dialect {
  return {
    headers: (key) => ({
      'anthropic-version': '2023-06-01',
      ...(key && (!isTokenFile || key.startsWith('sk-ant-api')) ? { 'x-api-key': key } : bearer(key)),
    }),
    body({ instructions, input, model, schema, maxOutputTokens }, takes) {
      const output = {
        ...(takes('effort') && { effort: EFFORT }),
        ...(takes('schema') && { format: { type: 'json_schema', schema: removeBounds(schema) } }),
      };
      return {
        model,
        max_tokens: maxOutputTokens,
        system: instructions,
        messages: [{ role: 'user', content: input }],
        ...(Object.keys(output).length > 0 && { output_config: output }),
      };
    },
    read(reply) {
      const stop = textAt(reply, 'stop_reason');
      return {
        text: joinText(listAt(reply, 'content')),
        isCutOff: stop === 'max_tokens' || stop === 'model_context_window_exceeded',
        refusal: stop === 'refusal' || stop === 'schema_enforcement_failed' ? stop : undefined,
      };
    },
  };
}

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

function joinText(blocks: unknown[]): string {
  return blocks.map((block) => (textAt(block, 'type') === 'text' ? textAt(block, 'text') : '')).join('');
}

function removeBounds(schema: object): unknown {
  return JSON.parse(JSON.stringify(schema), (key, value) =>
    BOUNDS.test(key) && typeof value === 'number' ? undefined : value,
  );
}

// Parts of a request that some servers and models refuse. A refusal is not billed, so each part is tried first.

export type Feature = 'temperature' | 'effort' | 'schema' | 'json mode' | 'usual limit field';

/** Asked while a request is built: whether to put this feature in. */
type Takes = (feature: Feature) => boolean;

const FORMAT = /response_format|output[_ ](config|format)|schema|json[_ ](object|mode)|structured|grammar/i;

/** How a refusal names each feature. Anthropic's `output_config` holds both effort and schema, hence effort twice. */
const NAMED_BY: [Feature, RegExp][] = [
  ['temperature', /temperature/i],
  ['effort', /effort|thinking|reasoning/i],
  ['schema', FORMAT],
  ['json mode', FORMAT],
  ['effort', /output[_ ]config/i],
  ['usual limit field', /^(?=.*max_(completion_)?tokens).*(support|unknown|unrecog|permitted|extra)/is],
];

/** Which of the features in a request the server's answer objects to. */
export function findRefused(answer: string, sent: Set<Feature>): Feature | undefined {
  return NAMED_BY.find(([feature, words]) => sent.has(feature) && words.test(answer))?.[0];
}
