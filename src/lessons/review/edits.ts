import type { ErrorObject } from 'ajv';
import { type Edits, editsSchema, validateEdits } from '../../../state/generated/edits.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal } from '../../../state/generated/proposal.js';
import { faultOfChecks } from '../../agents/checks/valid.js';
import { type Candidate, editableField, isMined, type TextFields, textFieldsOf } from '../../core/candidate.js';
import { checksOf } from '../../core/check.js';
import { UsageError } from '../../core/errors.js';
import { asObject } from '../../core/json.js';
import { lessonName } from '../../mine/score/name.js';
import { scoreInStore } from '../../mine/score/score.js';
import type { Store } from '../../store/store.js';
import { plural } from '../../text/cut.js';
import { reviseSkillFiles } from './skill-file.js';

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'an object',
  boolean: 'true or false',
};

/** Validates edits that come from a file, the page or a script. */
export function checkEdits(input: unknown): Edits {
  const invalid = (fault: string): Error => new UsageError(`The edits are not valid: ${fault}`);
  const checkFault = faultOfChecks(asObject(input).check ?? []);
  if (checkFault) throw invalid(`"check" ${checkFault}.`);
  if (!validateEdits(input)) throw invalid(describeFault(validateEdits.errors?.[0] ?? {}, editsSchema, 'they'));
  const blank = (['name', 'title', 'description', 'body'] as const).find((field) => input[field]?.trim() === '');
  if (blank) throw invalid(`"${blank}" is blank.`);
  if (input.name && /[/\\]|^[\s.]*$/.test(input.name)) throw invalid('"name" is a path. Use a-z, 0-9 and hyphens.');
  const guard = input.response_guard;
  if (guard && !guard.forbidden_terms?.length && !guard.strict_terms?.length)
    throw invalid('"response_guard" needs forbidden_terms or strict_terms. null removes it.');
  return input;
}

/** Puts a validation error in plain words, since the validator's own speak of schemas. `whole` stands for all the input. */
export function describeFault(error: Partial<ErrorObject>, schema: { properties: object }, whole: string): string {
  const { instancePath = '', keyword = '', params = {} } = error;
  const path = instancePath.replace(/\/\d+$/, '');
  const field = path.slice(1).replaceAll('/', '.');
  const subject = field ? `${path !== instancePath ? 'an item of ' : ''}"${field}"` : whole;
  const known = field ? '' : ` The fields are ${Object.keys(schema.properties).join(', ')}.`;
  const faults: Record<string, string> = {
    additionalProperties: `cannot hold "${params.additionalProperty}".${known}`,
    required: `needs "${params.missingProperty}".`,
    enum: `must be one of ${params.allowedValues?.join(', ')}.`,
    type: `must be ${TYPE_NAMES[params.type] ?? params.type}.`,
    minLength: 'is blank.',
    maxLength: `is too long: it may have ${params.limit} characters.`,
    minimum: `must be ${params.limit} or more.`,
    maximum: `must be ${params.limit} or less.`,
    minItems: `needs ${plural(params.limit, 'item')} at least.`,
    maxItems: `may have ${params.limit} items at most.`,
  };
  return `${subject} ${faults[keyword] ?? 'has the wrong form.'}`;
}

export function applyEdits(current: TextFields, edits: Edits): TextFields {
  const { name, response_guard: guard } = edits;
  return textFieldsOf({
    name: name === undefined ? current.name : lessonName(name, ''),
    title: edits.title ?? current.title,
    description: edits.description ?? current.description,
    trigger: edits.trigger ?? current.trigger,
    body: edits.body ?? current.body,
    tags: edits.tags ?? current.tags,
    said: edits.said ?? current.said,
    response_guard: guard === undefined ? current.response_guard : (guard ?? undefined),
    check: edits.check === undefined ? current.check : (checksOf(edits).length > 0 && edits.check) || undefined,
  });
}

export function editedLesson(lesson: Lesson, edits: Edits): Lesson {
  const memory = edits.memory ? { ...lesson.memory, ...edits.memory } : lesson.memory;
  return { ...withLessonText(lesson, applyEdits(lesson, edits)), memory, pinned: edits.pinned ?? lesson.pinned };
}

export function withLessonText(lesson: Lesson, text: TextFields): Lesson {
  if (isSameText(lesson, text)) return lesson;
  return { ...lesson, ...textFieldsOf(text), files: reviseSkillFiles(lesson.files, text, lesson) };
}

/** The same object if the text is the same. */
export function withText(store: Store, candidate: Candidate, text: TextFields, now: number): Candidate {
  if (isSameText(candidate, text)) return candidate;
  const edited = { ...candidate, ...textFieldsOf(text), edited: true, updated: new Date(now).toISOString() };
  if (edited.kind === 'proposal') return { ...edited, proposal: editedProposal(candidate, edited.proposal, text) };
  // Keep an imported candidate's score: it has no evidence from which to compute a new one.
  return isMined(edited) && edited.evidence.length > 0 ? scoreInStore(store, edited) : edited;
}

function editedProposal(current: TextFields, proposal: Proposal, text: TextFields): Proposal {
  const field = editableField(proposal);
  if (!field) throw new UsageError('This proposal has no text to edit. Apply it or reject it.');
  if (!isSameText({ ...current, [field]: text[field] }, text))
    throw new UsageError(`Of this proposal, only "${field}" can be edited: it holds the proposed text.`);
  const [first, ...others] = proposal.items;
  return { ...proposal, items: [{ ...first, added: text[field] }, ...others] as Proposal['items'] };
}

function isSameText(a: TextFields, b: TextFields): boolean {
  return JSON.stringify(textFieldsOf(a)) === JSON.stringify(textFieldsOf(b));
}
