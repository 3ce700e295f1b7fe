export interface Diagnosis {
  name: string;
  /** A warning is worth knowing. A fault stops skillmine from doing its job, or leaves private data open. */
  status: 'ok' | 'warning' | 'fault';
  detail: string;
  remedy?: string;
}

export function ok(name: string, detail: string): Diagnosis {
  return { name, status: 'ok', detail };
}

export function warning(name: string, detail: string, remedy: string): Diagnosis {
  return { name, status: 'warning', detail, remedy };
}

export function fault(name: string, detail: string, remedy: string): Diagnosis {
  return { name, status: 'fault', detail, remedy };
}
