/** A record's type is within this many bytes of its start. */
const HEAD_BYTES = 420;
/** Below this, parsing a tool's output is as quick as cutting it out. */
const BULKY_BYTES = 2000;
const NOISE =
  /"type":"(?:progress|system|file-history-snapshot|api-request[a-z-]*)"|"attachment":\{"type":"(?!queued_command)/;
/**
 * Every useful record holds this, so it reveals an intact record behind a torn one on the same line. The copies of a
 * subagent's messages inside a progress record do not count.
 */
const ANOTHER_RECORD =
  /"type"\s*:\s*"(?:user|assistant|queue-operation|queued_command|progress|system)"(?<!(?:"message":|Messages":\[|\},)\{"type":"\w+")/;
const USED_DETAIL =
  /"(?:questions"|answers"|backgroundTaskId"|interrupted":true|cwd"|sessionId"|timestamp"|entrypoint"|message"\s*:\s*\{|queue-operation"|queued_command")/;
const ANOTHER_MESSAGE = Buffer.from('"message":');
const DETAILS_START = Buffer.from('"toolUseResult":{');
const DETAILS_END = Buffer.from('},"sourceToolAssistantUUID"');

export function skim(line: Buffer): Buffer | null {
  const head = line.toString('latin1', 0, HEAD_BYTES);
  const noise = NOISE.exec(head);
  if (noise) {
    const rest = line.toString('latin1', noise.index + noise[0].length);
    return ANOTHER_RECORD.test(head.slice(0, noise.index)) || ANOTHER_RECORD.test(rest) ? line : null;
  }
  return line.length > BULKY_BYTES && head.includes('"tool_use_id"') ? withoutDetails(line) : line;
}

function withoutDetails(line: Buffer): Buffer {
  const key = line.indexOf(DETAILS_START);
  if (key < 0) return line;
  const start = key + DETAILS_START.length;
  // In older clients, the details are the record's last field.
  const next = line.indexOf(DETAILS_END, Math.max(start, line.length - BULKY_BYTES));
  const end = next < 0 ? line.length - '}}'.length : next;
  // The small fields of the details are at their two ends. Between them, only a whole other message could matter.
  const first = line.toString('latin1', start, Math.min(end, start + HEAD_BYTES));
  const last = line.toString('latin1', Math.max(start, end - BULKY_BYTES / 2), end);
  if (USED_DETAIL.test(first) || USED_DETAIL.test(last) || line.includes(ANOTHER_MESSAGE, start)) return line;
  return Buffer.concat([line.subarray(0, start), line.subarray(end)]);
}
