import type { AgentMetadata } from '../../agents/contract';

export type Quota = NonNullable<AgentMetadata['quotas']>[number];

/** Omits each quota whose window has reset since the agent reported it. */
export function listCurrentQuotas({ quotas = [] }: AgentMetadata, now: number): Quota[] {
  return quotas.filter(({ resetsAt = Number.POSITIVE_INFINITY }) => resetsAt > now);
}

/** Panes of one agent kind share an account. Usage only rises within a window, so the highest report is the newest. */
export function listSharedQuotas(
  panes: readonly { readonly agent: string; readonly metadata: AgentMetadata }[],
  now: number,
): (Quota & { readonly agent: string })[] {
  const highestQuotas = new Map<string, Quota & { agent: string }>();
  for (const { agent, metadata } of panes) {
    for (const quota of listCurrentQuotas(metadata, now)) {
      const key = `${agent} ${quota.window}`;
      if (quota.usedPercent >= (highestQuotas.get(key)?.usedPercent ?? 0))
        highestQuotas.set(key, { agent, ...quota });
    }
  }
  return [...highestQuotas.values()];
}
