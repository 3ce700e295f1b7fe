import type { Agent } from '../src/core/agent.js';
import { claudeCode } from './claude-code/agent.js';
import { cline } from './cline/agent.js';
import { codex } from './codex/agent.js';
import { copilot } from './copilot/agent.js';
import { cursor } from './cursor/agent.js';
import { dsh } from './dsh/agent.js';
import { gemini } from './gemini/agent.js';
import { canonicalJsonl } from './jsonl/agent.js';
import { kiro } from './kiro/agent.js';
import { openclaw } from './openclaw/agent.js';
import { opencode } from './opencode/agent.js';
import { pi } from './pi/agent.js';
import { windsurf } from './windsurf/agent.js';

export const agents: readonly Agent[] = [
  claudeCode,
  codex,
  canonicalJsonl,
  pi,
  gemini,
  opencode,
  cursor,
  copilot,
  openclaw,
  windsurf,
  cline,
  kiro,
  dsh,
];
