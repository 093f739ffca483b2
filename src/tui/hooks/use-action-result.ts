import type * as z from 'zod';
import type { Action } from '../../actions/action';
import { useUi } from './ui-context';
import { type QueryResult, useQuery } from './use-query';

/** The result of a read-only `action`, loaded again when `args` or the workspace change. */
export function useActionResult<Args extends z.ZodObject, Result>(
  action: Action<string, Args, Result>,
  args: z.input<Args>,
  options?: { isLive?: boolean },
): QueryResult<Awaited<Result>> {
  const ui = useUi();
  return useQuery<Awaited<Result>>([action.name, args], () => ui.call(action, args), options);
}
