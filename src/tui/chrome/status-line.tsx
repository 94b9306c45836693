import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import type { UiState } from '../ui.ts';

export interface StatusLineProps {
  width: number;
  project: string;
  /** What asks for the person, each with its key. */
  calls: { text: string; colour: string }[];
  /** Such as `41k tokens`. They come last, as the first to be cut. */
  figures: string[];
  keys: { prefix: string; help: string };
  readOnly: boolean;
  /** An outer tmux takes the same prefix first. */
  nested: boolean;
  /** The keys that may follow the prefix once it is pressed, or those of the scrollback. */
  hints: { mode: string; text: string } | null;
  message: UiState['message'];
}

export function StatusLine(props: StatusLineProps): ReactElement {
  const { width, project, calls, figures, keys, readOnly, nested, hints, message } = props;
  if (hints) {
    return (
      <Text wrap="truncate">
        <Text inverse color="cyan">{` ${hints.mode} `}</Text> {hints.text}
      </Text>
    );
  }
  if (message) {
    return <Text wrap="truncate" color={message.tone === 'error' ? 'red' : 'cyan'}>{` ${message.text}`}</Text>;
  }
  const help = nested ? ` in tmux: ${keys.prefix} twice, then ${keys.help} ` : ` ${keys.prefix} ${keys.help} help `;
  const needed = [project, ...calls.map(({ text }) => text)].join(' · ').length + 1;
  return (
    <Box width={width} justifyContent="space-between">
      <Text wrap="truncate">
        <Text bold>{` ${project}`}</Text>
        {readOnly && <Text color="yellow"> read-only</Text>}
        {calls.map(({ text, colour }) => (
          <Text key={text}>
            <Text dimColor> · </Text>
            <Text bold color={colour}>
              {text}
            </Text>
          </Text>
        ))}
        <Text dimColor>{['', ...figures].join(' · ')}</Text>
      </Text>
      <Box flexShrink={0}>{(calls.length === 0 || needed + help.length <= width) && <Text dimColor>{help}</Text>}</Box>
    </Box>
  );
}
