import { messageOf } from '../../support/errors.ts';
import { openUnseen, type Ui } from '../ui.ts';
import type { Dialog } from './dialog.tsx';
import { type Field, type Form, form } from './form.tsx';

/** A form whose values go to `run`, which says how it went. If that fails, the form comes back with all that was typed. */
export function commandForm(
  ui: Ui,
  look: Omit<Form, 'submit'>,
  run: (values: Record<string, string>) => Promise<string>,
): Dialog {
  const submit = (fields: Field[]): void => {
    run(Object.fromEntries(fields.map(({ name, value }) => [name, value]))).then(
      (outcome) => ui.say(outcome),
      (failure) => openUnseen(ui, commandForm(ui, { ...look, fields, error: messageOf(failure) }, run)),
    );
  };
  return form({ ...look, submit });
}
