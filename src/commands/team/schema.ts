import { configSchemaFor } from '../../config/schema/config.ts';
import { FEATURES } from '../../features/all.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { defineCommand } from '../../team/command.ts';

export const schema = defineCommand({
  name: 'schema',
  summary: 'Print the JSON Schema of .agentteamrc, for an editor',
  where: 'anywhere',
  input: z.object({}),
  run: () => configJsonSchema(),
  print: (document) => JSON.stringify(document, null, 2),
});

import * as z from 'zod';

/** What may be written in the config, in the draft that editors know best. Checks across keys are not in it. */
export function configJsonSchema(): z.core.JSONSchema.JSONSchema {
  return {
    title: CONFIG_FILE,
    ...z.toJSONSchema(configSchemaFor(FEATURES), { io: 'input', target: 'draft-7', override }),
  };
}

/** Zod describes what a `preprocess` hands on. Ours take an empty value too, and one item in place of a list. */
function override({ zodSchema, jsonSchema }: { zodSchema: unknown; jsonSchema: Record<string, unknown> }): void {
  if (!(zodSchema instanceof z.ZodPipe && zodSchema.in instanceof z.ZodTransform)) return;
  const single = jsonSchema.type === 'array' ? ['string', 'number', 'boolean'] : [];
  jsonSchema.type = [jsonSchema.type, ...single, 'null'];
}
