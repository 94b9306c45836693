import type { Socket } from 'node:net';
import type { Connection, Notification } from '../api/connection.ts';
import * as panes from '../api/panes.ts';
import type { ReadOnlyGuard } from '../api/read-only-guard.ts';
import type { Pane } from '../terminal/pane.ts';
import { FrameStream } from './frames.ts';
import type { LayoutStore } from './layout-store.ts';
import type { Viewer } from './pane-sizes.ts';
import type { RolePanes } from './role-panes.ts';

/** Serves an attached client its panes: changed rows one way, keys and sizes the other. */
export function servePanes(
  roles: RolePanes,
  layouts: LayoutStore,
  rpc: Connection,
  socket: Socket,
  guard: ReadOnlyGuard,
): panes.SharedLayout {
  const stream = new FrameStream(socket, (frames) => rpc.sendNotification(panes.frames, frames));
  const viewer: Viewer = { view: { sizes: {}, focus: null }, readOnly: guard.readOnly };
  const follow = (): void => {
    const shown = new Map<string, Pane>();
    for (const id of Object.keys(viewer.view.sizes)) {
      const pane = layouts.pane(id);
      if (pane) shown.set(id, pane);
    }
    layouts.sizes.update();
    stream.follow(shown, viewer.view.focus);
  };
  const onLayoutChange = (by?: object): void => {
    if (by !== viewer) rpc.sendNotification(panes.layoutChanged, layouts.state);
    // A reload may have put a new pane under an old id.
    follow();
  };
  const onWrite = <Params>(type: Notification<Params>, act: (params: Params) => void): void =>
    rpc.onNotification(type, (params) => guard.readOnly || act(params));

  rpc.onNotification(panes.view, (view) => {
    viewer.view = view;
    follow();
  });
  onWrite(panes.input, ({ pane, bytes }) => {
    layouts.sizes.favour(viewer);
    stream.expectEcho(pane);
    const role = roles.get(pane);
    if (role) role.type(Buffer.from(bytes, 'latin1'));
    else layouts.pane(pane)?.type(Buffer.from(bytes, 'latin1'));
  });
  onWrite(panes.pointer, ({ pane, bytes }) => {
    // Dropped, not held like keys: afterwards the same cell may be a dialog's button.
    if (roles.get(pane)?.keyboard.holding) return;
    stream.expectEcho(pane);
    layouts.pane(pane)?.write(Buffer.from(bytes, 'latin1'));
  });
  onWrite(panes.arrange, (layout) => {
    layouts.sizes.favour(viewer);
    layouts.arrange(layout, viewer);
  });
  onWrite(panes.colours, (colours) => layouts.learnColours(colours));
  rpc.onRequest(panes.openShell, ({ id, beside, layout }) => guard.change(() => layouts.openShell(id, beside, layout)));
  rpc.onRequest(panes.closeShell, ({ id }) => guard.change(() => layouts.closeShell(id)));
  rpc.onRequest(panes.scrollback, ({ pane }) => layouts.pane(pane)?.scrollback() ?? null);

  layouts.sizes.favour(viewer);
  layouts.on('change', onLayoutChange);
  socket.on('close', () => {
    layouts.off('change', onLayoutChange);
    layouts.sizes.leave(viewer);
    stream.follow(new Map());
  });
  return layouts.state;
}
