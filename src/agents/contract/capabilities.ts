/** What the rest of huddle may assume about a kind of agent. Test these, never `kind`. */
export type AgentCapabilities = {
  /** It runs a model, so it consumes tokens, counts against budgets and understands huddle's notices. */
  readonly usesModel: boolean;
  /** It acts without the user, so its read access is restricted and its edits are attributed to it. */
  readonly isAutonomous: boolean;
  /** The adapter reports turn boundaries without a `ready` pattern or a status escape sequence. */
  readonly reportsState: boolean;
  /** The adapter recognises the program's input box on screen, instead of inferring it from keystrokes. */
  readonly detectsInputBox: boolean;
  /** Starting it again resumes a conversation and repeats no side effect. */
  readonly isResumable: boolean;
  /** It may be a shell: it has job control, and an agent started in it takes over the pane. */
  readonly hostsNestedAgents: boolean;
  /** It draws a full-screen interface that needs a minimum row count. */
  readonly isFullScreen: boolean;
  /** It follows a script and calls no model API, which its frame shows even when space is short. */
  readonly isSimulated: boolean;
};

export const CODING_AGENT_CAPABILITIES: AgentCapabilities = {
  usesModel: true,
  isAutonomous: true,
  reportsState: true,
  detectsInputBox: true,
  isResumable: true,
  hostsNestedAgents: false,
  isFullScreen: true,
  isSimulated: false,
};
