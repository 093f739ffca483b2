import type { LaunchService } from '../../features/teams/launch-service';
import type { TeamService } from '../../features/teams/team-service';
import { describeError } from '../../lib/errors';
import { showToast, type ViewStore } from '../store/view';

export function showTeamEvents(
  teamService: TeamService,
  launchService: LaunchService,
  view: ViewStore,
): void {
  teamService.on('start', ({ layout }) => {
    if (layout) view.setState({ layout: { preset: layout } });
  });
  launchService.on('promptFailure', ({ name }, error) =>
    showToast(view, `The first prompt of @${name} was not sent. ${describeError(error)}`, true),
  );
}
