import type { ModelRequest } from '../backend.js';
import { listAt, textAt, valueAt } from '../json.js';

/** One API's way to ask and answer. */
export interface Dialect {
  headers(key: string | undefined): Record<string, string>;
  body(request: ModelRequest): object;
  /** Given a server's reason for refusing `body`, leaves out what it named from now on. False if nothing is left to try. */
  giveWay(reason: string, body: object): boolean;
  read(reply: unknown): { text: string; isCutOff: boolean; refusal?: string | undefined };
}

/** Anthropic's structured output refuses a schema with these. */
const BOUNDS = /^(minimum|maximum|multipleOf|minLength|maxLength|minItems|maxItems)$/;

export function createOpenAiDialect(url: URL): Dialect {
  // OpenAI's newer models refuse the old name. Ollama ignores the new one, which would leave the reply unbounded.
  const limitFields = ['max_tokens', 'max_completion_tokens'];
  if (url.hostname === 'api.openai.com') limitFields.reverse();
  const formats = ['json_schema', 'json_object'];

  return {
    headers: (key): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {}),
    body: ({ instructions, input, model, schema, maxOutputTokens }) => ({
      model: model ?? undefined,
      messages: [
        { role: 'system', content: instructions },
        { role: 'user', content: input },
      ],
      stream: false,
      [String(limitFields[0])]: maxOutputTokens,
      response_format: formats[0] && {
        type: formats[0],
        json_schema: formats[0] === 'json_schema' ? { name: 'reply', strict: true, schema } : undefined,
      },
    }),
    // Calls run side by side, so another may have given way already.
    giveWay(reason, body) {
      const format = textAt(body, 'response_format.type');
      if (format && /response_format|json_schema|json_object|structured output|json mode|grammar/i.test(reason)) {
        if (formats[0] === format) formats.shift();
        return true;
      }
      const field = limitFields.find((name) => name in body);
      if (!/max_(completion_)?tokens/.test(reason) || !/support|unknown|unrecog|permitted|extra/i.test(reason))
        return false;
      if (field && limitFields.length === 1) return false;
      if (field) limitFields.shift();
      return true;
    },
    read(reply) {
      const content = valueAt(reply, 'choices.0.message.content');
      const finish = textAt(reply, 'choices.0.finish_reason');
      return {
        text: typeof content === 'string' ? content : joinText(listAt(reply, 'choices.0.message.content')),
        isCutOff: finish === 'length',
        refusal: finish === 'content_filter' ? finish : textAt(reply, 'choices.0.message.refusal'),
      };
    },
  };
}

export function createAnthropicDialect(isTokenFile: boolean): Dialect {
  let hasSchemas = true;
  return {
    headers(key): Record<string, string> {
      const version = { 'anthropic-version': '2023-06-01' };
      if (!key) return version;
      const isBearer = isTokenFile && !key.startsWith('sk-ant-api');
      return isBearer ? { ...version, authorization: `Bearer ${key}` } : { ...version, 'x-api-key': key };
    },
    body: ({ instructions, input, model, schema, maxOutputTokens }) => ({
      model,
      max_tokens: maxOutputTokens,
      system: instructions,
      messages: [{ role: 'user', content: input }],
      output_config: hasSchemas ? { format: { type: 'json_schema', schema: removeBounds(schema) } } : undefined,
    }),
    giveWay(reason, body) {
      if (!valueAt(body, 'output_config') || !/output[_ ](config|format)|schema|structured/i.test(reason)) return false;
      hasSchemas = false;
      return true;
    },
    read(reply) {
      const stop = textAt(reply, 'stop_reason');
      return {
        text: joinText(listAt(reply, 'content')),
        isCutOff: stop === 'max_tokens' || stop === 'model_context_window_exceeded',
        refusal: stop === 'refusal' ? stop : undefined,
      };
    },
  };
}

function joinText(blocks: unknown[]): string {
  return blocks.map((block) => (textAt(block, 'type') === 'text' ? textAt(block, 'text') : '')).join('');
}

function removeBounds(schema: object): unknown {
  return JSON.parse(JSON.stringify(schema), (key, value) =>
    BOUNDS.test(key) && typeof value === 'number' ? undefined : value,
  );
}
