import { Option, Command as Parser } from 'commander';
import * as z from 'zod';
import type { Command } from '../team/command.ts';

/** Declares a command's arguments and flags to the parser, from its input schema. */
export function declare(parser: Parser, command: Command): Parser {
  const { properties = {}, required = [] } = z.toJSONSchema(command.input, { io: 'input' });
  const positional = command.positional ?? [];
  parser.description(command.summary).allowExcessArguments(command.joinsWords ?? false);
  for (const key of [...positional, ...Object.keys(properties).filter((name) => !positional.includes(name))]) {
    const property = properties[key];
    if (typeof property !== 'object' || key === 'json') continue;
    const name = property.type === 'array' ? `${key}...` : key;
    if (positional.includes(key))
      parser.argument(required.includes(key) ? `<${name}>` : `[${name}]`, property.description);
    else parser.addOption(toOption(key, property, command.short?.[key]).makeOptionMandatory(required.includes(key)));
  }
  return command.print ? parser.option('--json', 'print the result as JSON') : parser;
}

/** A command's arguments and flags in one line, and whether any of them must be given. */
export function usageOf(command: Command): { usage: string; needsMore: boolean } {
  const { registeredArguments: args, options } = declare(new Parser(), command);
  const words = [
    ...args.map((it) => (it.required ? `<${it.name()}>` : `[${it.name()}]`)),
    ...options.map((it) => (it.mandatory ? it.flags : `[${it.long}]`)),
  ];
  return { usage: words.join(' '), needsMore: args.some((it) => it.required) || options.some((it) => it.mandatory) };
}

/** What was typed, keyed as the command's input is. */
export function inputOf(parser: Parser, command: Command): Record<string, unknown> {
  const { positional = [], joinsWords } = command;
  const given = positional.map((key, index) => [
    key,
    joinsWords && key === positional.at(-1) ? parser.args.slice(index).join(' ') : parser.processedArgs[index],
  ]);
  return { ...parser.opts(), ...Object.fromEntries(given) };
}

function toOption(key: string, property: z.core.JSONSchema.JSONSchema, short: string | undefined): Option {
  const name = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const flags = `${short ? `-${short}, ` : ''}--${name}${property.type === 'boolean' ? '' : ' <value>'}`;
  const fallback = typeof property.default === 'string' && property.default ? ` (default: ${property.default})` : '';
  const option = new Option(flags, `${property.description ?? ''}${fallback}`);
  if (property.enum) return option.choices(property.enum.map(String));
  return property.type === 'array' ? option.argParser((value, earlier: string[] = []) => [...earlier, value]) : option;
}
