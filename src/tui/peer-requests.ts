import type { PeerService } from '../features/peers/peer-service';
import type { ViewStore } from './store/view';

/** Keeps the view's count of the requests that wait in other workspaces. */
export function trackPeerRequests(peerService: PeerService, view: ViewStore): void {
  peerService.on('requestCount', (peerRequestCount) => {
    if (peerRequestCount !== view.getState().peerRequestCount)
      view.setState({ peerRequestCount: peerRequestCount });
  });
  // A killed server does not update its status file, so recount whenever the user returns.
  view.subscribe(({ isWatched, overlay }, previous) => {
    if (isWatched !== previous.isWatched || overlay !== previous.overlay) peerService.refreshRequestCount();
  });
}
