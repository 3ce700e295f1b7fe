// Tests against the real agent CLIs are opt-in:
//   SKILLMINE_TEST_CLI_DIRS=/opt/clis/new/bin:/opt/clis/old/bin SKILLMINE_TEST_ISOLATE=/opt/isolate.sh npm test
// You supply the wrapper, which is called as `WRAPPER SCRATCH [NAME=value ...] COMMAND [ARG ...]`. It must:
// - run the command with no network but loopback, HOME=SCRATCH/home, and an environment cleared of all but PATH;
// - point both CLIs at a scripted model with made-up keys, creating SCRATCH/home/.codex/config.toml if it is missing;
// - answer from the JSON array in the file MOCK_SCRIPT, one entry a request, reporting 1,000 input and 50 output tokens.
//   An entry is {text}, {tools: [{name, input}]} or {status, error, headers}, and `repeat: true` keeps it in use;
// - append each request to the file MOCK_LOG as a line of {path, bytes, body}.

import { existsSync, readFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { execa } from 'execa';
import { scratchBin, scratchDir, writeFile } from './scratch.js';

const wrapper = process.env.SKILLMINE_TEST_ISOLATE;
const folders = process.env.SKILLMINE_TEST_CLI_DIRS?.split(delimiter).filter(Boolean) ?? [];

/** The folders that hold real `claude` and `codex` CLIs. Empty unless opted in. */
export const realCliDirs = wrapper ? folders : [];

/** A scratch home in which real CLIs talk to a scripted model, and to nothing else. The home lasts across runs. */
export function createSandbox(cliDir) {
  const root = scratchDir();
  const log = join(root, 'requests.jsonl');
  return {
    root,
    home: join(root, 'home'),

    /** Runs `argv` (which may start with NAME=value) while the model gives these replies. */
    run(argv, { replies = [], input = '', timeout = 100_000 } = {}) {
      const PATH = [cliDir, scratchBin(), '/usr/bin', '/bin'].join(delimiter);
      const MOCK_SCRIPT = writeFile(join(root, 'replies.json'), JSON.stringify(replies));
      return execa(wrapper, [root, ...argv], {
        cwd: root,
        env: { PATH, MOCK_SCRIPT, MOCK_LOG: log },
        extendEnv: false,
        input,
        timeout,
        killSignal: 'SIGKILL',
      });
    },

    /** Every request for a completion so far, as `{ path, bytes, body }`. */
    requests() {
      const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean) : [];
      return lines
        .map((line) => JSON.parse(line))
        .filter(({ path }) => /^(?:messages|responses|completions)$|:streamGenerateContent/.test(basename(path)));
    },
  };
}
