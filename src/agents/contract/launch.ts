export type Environment = Readonly<Record<string, string>>;

export type LaunchConfig = {
  readonly name: string;
  /** The user's command after shell expansion. Its flags must keep working. */
  readonly argv: readonly string[];
  readonly cwd: string;
  /** The user's environment, plus the variables that identify this pane to `huddle` and the bridge. */
  readonly env: Environment;
  /** A private directory for this pane's files. It persists across runs. */
  readonly dataDirectory: string;
  /** A private directory whose path fits the length limit of a Unix socket. */
  readonly socketDirectory: string;
  /** Text that must reach the model untruncated, in addition to the user's own instructions. */
  readonly briefing: string;
  /** The conversation to resume: the last `conversation` that the pane reported. */
  readonly conversation?: string;
  /** The agent must not be able to write files, run commands that write, or message anyone. */
  readonly readOnly: boolean;
  /** For a plain command: matches the cursor's line when the program waits for input. */
  readonly readyPattern?: RegExp;
  /** For a plain command: lines of output that start with `@name` are messages. */
  readonly routeOutput: boolean;
  /**
   * Runs huddle's bridge, which identifies the pane by HUDDLE_SOCKET and HUDDLE_SECRET. With `mcp` appended it is
   * huddle's MCP server on stdio. With `hook [VARIABLE]...` it passes the JSON on its standard input and those
   * variables to the session's `onHook`, and prints the result.
   */
  readonly bridgeArgv: readonly string[];
};
