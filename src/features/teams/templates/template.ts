/** A team file with placeholders for the installed agents. */
export type TeamTemplate = {
  readonly name: string;
  readonly summary: string;
  /**
   * `getCommand(index)` returns the command of an installed agent, cycling through them. `planMode` adds its
   * plan-mode arguments.
   */
  render(getCommand: (index: number, options?: { planMode: boolean }) => string): string;
};
