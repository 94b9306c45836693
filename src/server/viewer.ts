import type { Socket } from 'node:net';
import type { Connection, Notification } from '../api/connection.ts';
import * as panes from '../api/panes.ts';
import type { ReadOnlyGuard } from '../api/read-only-guard.ts';
import { FrameStream } from '../host/frames.ts';
import type { Viewer } from '../host/pane-sizes.ts';
import type { LiveTeam } from '../team/live-team.ts';
import type { Pane } from '../terminal/pane.ts';
import { coloursSchema, layoutSchema } from './layout-file.ts';
import type { LayoutStore } from './layout-store.ts';

/** Serves an attached client its panes: changed rows one way, keys and sizes the other. */
export function servePanes(
  team: LiveTeam,
  desk: LayoutStore,
  rpc: Connection,
  socket: Socket,
  guard: ReadOnlyGuard,
): panes.SharedLayout {
  const stream = new FrameStream(socket, (frames) => rpc.sendNotification(panes.frames, frames));
  const viewer: Viewer = { view: { sizes: {}, focus: null }, readOnly: guard.readOnly };
  const follow = (): void => {
    const shown = new Map<string, Pane>();
    for (const id of Object.keys(viewer.view.sizes)) {
      const pane = desk.pane(id);
      if (pane) shown.set(id, pane);
    }
    desk.sizes.update();
    stream.follow(shown, viewer.view.focus);
  };
  const onDeskChange = (by?: object): void => {
    if (by !== viewer) rpc.sendNotification(panes.layoutChanged, desk.state);
  };
  const onWrite = <Params>(type: Notification<Params>, act: (params: Params) => void): void =>
    rpc.onNotification(type, (params) => guard.readOnly || act(params));

  rpc.onNotification(panes.view, (view) => {
    viewer.view = view;
    follow();
  });
  onWrite(panes.input, ({ pane, bytes }) => {
    desk.sizes.favour(viewer);
    stream.expectEcho(pane);
    const runner = team.runners.get(pane);
    if (runner) runner.type(Buffer.from(bytes, 'latin1'));
    else desk.pane(pane)?.write(Buffer.from(bytes, 'latin1'));
  });
  onWrite(panes.pointer, ({ pane, bytes }) => {
    // Dropped, not held like keys: afterwards the same cell may be a dialog's button.
    if (team.runners.get(pane)?.keyboard.holding) return;
    stream.expectEcho(pane);
    desk.pane(pane)?.write(Buffer.from(bytes, 'latin1'));
  });
  onWrite(panes.arrange, (layout) => {
    desk.sizes.favour(viewer);
    desk.arrange(layoutSchema.parse(layout), viewer);
  });
  onWrite(panes.colours, (colours) => desk.learnColours(coloursSchema.parse(colours)));
  rpc.onRequest(panes.openShell, ({ id, beside, layout }) =>
    guard.change(() => desk.openShell(id, beside, layoutSchema.parse(layout))),
  );
  rpc.onRequest(panes.closeShell, ({ id }) => guard.change(() => desk.closeShell(id)));
  rpc.onRequest(panes.scrollback, ({ pane }) => desk.pane(pane)?.screen.scrollback() ?? null);

  desk.sizes.favour(viewer);
  desk.on('change', onDeskChange);
  // A reload may put a new pane under an old id.
  const unsubscribe = team.store.subscribe(follow);
  socket.on('close', () => {
    unsubscribe();
    desk.off('change', onDeskChange);
    desk.sizes.leave(viewer);
    stream.follow(new Map());
  });
  return desk.state;
}
