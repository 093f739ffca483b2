import type { RequestKind } from '../../agents/contract';
import type { VerificationReport } from '../../features/claims/verification-report';
import type { Message } from '../../features/messages/message';
import type { PaneSpec } from '../../panes/pane-spec';
import type { AgentScript } from './agent-script';

/** The workspace state from which a scenario picks its hint. */
export type DemoProgress = {
  /** The messages sent since the demo began. */
  readonly messages: readonly Message[];
  readonly openRequestKinds: readonly RequestKind[];
  readonly isWorking: boolean;
  readonly overlay: string | undefined;
  /** When each overlay was last open. */
  readonly overlayOpenTimes: ReadonlyMap<string, number>;
  readonly verificationReport: VerificationReport | undefined;
};

/** A demo: scripted agents beside a shell, and a hint for each step. */
export type DemoScenario = {
  readonly agents: readonly (Pick<PaneSpec, 'name' | 'role' | 'readOnly'> & {
    readonly script: AgentScript;
  })[];
  /** Written into the panes' directory at each start. */
  readonly files?: Readonly<Record<string, string>>;
  readonly job?: { readonly sources: string[]; readonly final: string; readonly claims: string };
  /** What to press next, in 73 columns. `prefix` is the prefix key as it is shown. */
  getHint(progress: DemoProgress, prefix: string): string;
};
