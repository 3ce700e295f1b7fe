// Parts of a request that some servers and models refuse. A refusal is not billed, so each part is tried first.

export type Feature = 'temperature' | 'effort' | 'schema' | 'json mode' | 'usual limit field';

/** Asked while a request is built: whether to put this feature in. */
export type Takes = (feature: Feature) => boolean;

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
