import { UserError } from '../support/errors.ts';
import type { Connection } from './connection.ts';
import * as contract from './contract.ts';

/** Whether one client may change anything. It may, until it has asked to be read-only. */
export class ReadOnlyGuard {
  readOnly = false;

  constructor(rpc: Connection) {
    rpc.onRequest(contract.readOnly, () => {
      this.readOnly = true;
    });
  }

  change<Result>(run: () => Result): Result {
    if (this.readOnly) throw new UserError('This client is read-only.');
    return run();
  }
}
