import { SkillmineError } from '../../core/errors.js';
import type { Finding } from './outputs.js';

/** The risk lint found something that nobody has acknowledged: exit status 3. Nothing was written. */
export class RiskError extends SkillmineError {
  override name = 'RiskError';
  readonly risk: string[];

  constructor(
    readonly id: string,
    readonly findings: Finding[],
  ) {
    const risk = [...new Set(findings.map((finding) => finding.label))];
    super(`Refused as risky: ${risk.join(', ')}.`);
    this.risk = risk;
  }
}
