// Adds a lesson's files to a TrialDisk, or removes them, in memory only.

import type { Lesson } from '../../../state/generated/lesson.js';
import { bytesOf, ConflictError } from '../../store/changes.js';
import type { Output } from '../forms/form.js';
import type { TrialDisk } from './disk.js';
import { removeEntry, writeEntry } from './rule-block.js';

export function withOutputs(disk: TrialDisk, name: string, outputs: Output[]): TrialDisk {
  return outputs.reduce((trial, output) => {
    const { kind, path, content } = output;
    return trial.with(path, kind === 'entry' ? writeEntry(path, trial.bytes(path), name, content) : bytesOf(output));
  }, disk);
}

export function withoutTargets(disk: TrialDisk, { name, targets }: Pick<Lesson, 'name' | 'targets'>): TrialDisk {
  return targets.reduce((trial, { kind, path }) => {
    const file = trial.bytes(path);
    try {
      return trial.with(path, kind === 'entry' && file ? removeEntry(path, file, name) : null);
    } catch (error) {
      // Skip a file whose skillmine markers are damaged. The real install reports that.
      if (error instanceof ConflictError) return trial;
      throw error;
    }
  }, disk);
}
