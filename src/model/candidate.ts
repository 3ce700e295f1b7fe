import type { Candidate } from '../../state/generated/candidate.js';

export type TextFields = Pick<
  Candidate,
  'name' | 'title' | 'description' | 'trigger' | 'body' | 'tags' | 'response_guard'
>;

export function textFieldsOf({
  name,
  title,
  description,
  trigger,
  body,
  tags,
  response_guard,
}: TextFields): TextFields {
  const lines = (text: string): string => text.replaceAll('\r\n', '\n');
  return {
    name,
    title,
    description: lines(description),
    trigger: lines(trigger),
    body: lines(body),
    tags: [...new Set(tags)],
    response_guard,
  };
}
