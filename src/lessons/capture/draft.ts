import { captureSchema, validateCapture } from '../../../state/generated/capture.js';
import type { Draft } from '../../../state/generated/draft.js';
import type { MemoryFields } from '../../../state/generated/lesson.js';
import { UsageError } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import type { Redact } from '../../text/redact/redact.js';

/** The default confidence and utility. It is high because the user asked for this lesson. */
const USUAL_RATING = 0.8;
const PARTS_OF_A_GOTCHA = ['symptom', 'root_cause', 'fix', 'verification'] as const;

export interface CapturedDraft extends Draft {
  evidence: string[];
  memory?: MemoryFields;
}

/** Checks a draft, redacts all of it, and fills in what was left out. */
export function checkDraft(input: unknown, redact: Redact): CapturedDraft {
  const draft = tidy(input, redact);
  if (!validateCapture(draft)) {
    const faults = (validateCapture.errors ?? []).slice(0, 5).map(({ instancePath, message, params }) => {
      const subject = instancePath ? `"${instancePath.slice(1).replaceAll('/', '.')}"` : 'it';
      if (params.additionalProperty) return `${subject} cannot hold "${redact(params.additionalProperty)}"`;
      return `${subject} ${message}${params.allowedValues ? ` (${params.allowedValues.join(', ')})` : ''}`;
    });
    const fields = Object.keys(captureSchema.properties).join(', ');
    throw new UsageError(`The draft is not valid: ${faults.join('; ')}. Its fields are ${fields}.`);
  }
  const { memory } = draft;
  const lacking = memory?.kind === 'gotcha' ? PARTS_OF_A_GOTCHA.filter((part) => !memory[part]) : [];
  if (lacking.length > 0) throw new UsageError(`The draft is not valid: a gotcha needs its ${lacking.join(', ')}.`);
  return {
    title: draft.name,
    category: memory ? 'domain' : 'technique',
    scope: memory ? 'project' : 'global',
    llm_confidence: USUAL_RATING,
    llm_utility: USUAL_RATING,
    ...draft,
  };
}

/** Models write null for a field that they mean to leave out. No valid draft is nested deeper than three. */
function tidy(value: unknown, redact: Redact, depth = 3): unknown {
  if (typeof value === 'string') return redact(value.replace(/\r\n/g, '\n')).trim();
  if (depth === 0) return null;
  if (Array.isArray(value)) return value.map((each) => tidy(each, redact, depth - 1));
  if (!isObject(value)) return value;
  const given = Object.entries(value).filter(([, each]) => each !== null);
  return Object.fromEntries(given.map(([key, each]) => [key, tidy(each, redact, depth - 1)]));
}
