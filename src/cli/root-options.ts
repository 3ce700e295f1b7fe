export interface RootOptions {
  full?: boolean;
  remine?: boolean;
  allowModel?: boolean;
  dryRun?: boolean;
  selfTest?: boolean;
  status?: boolean;
  loop?: true | number;
  json?: boolean;
}
