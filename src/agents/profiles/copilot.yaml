command: copilot
install: npm install -g @github/copilot
versions: { tested: [1.0.102] }
interrupt: [KittyEscape, KittyEscape]
# An early interrupt puts the prompt back in its box, and it is slow over a Backspace for each character.
erase: [C-k, C-u]

args:
  new: --session-id ${new_session}
  resume: --session-id ${saved_session}
  allow: --plugin-dir ${private_folder}/copilot-plugin
  folders: --add-dir ${shared_folder}
  model: --model ${model}

# It has no flag to ask, which it does unless the user has told it otherwise. Its judge of commands is an experiment.
permissions:
  edits: --allow-tool=write
  auto: false
  bypass: --yolo

env:
  COPILOT_CUSTOM_INSTRUCTIONS_DIRS: ${instruction_folders}

files:
  .github/instructions/agentteam.instructions.md: ${marked_instructions}
  copilot-plugin/plugin.json: { name: agentteam, hooks: hooks.json }
  copilot-plugin/hooks.json:
    version: 1
    hooks:
      # It would refuse the command if the hook failed.
      preToolUse: [{ type: command, matcher: bash, bash: "${allow_hook} || true" }]
      postToolUse: [{ type: command, bash: "${flat_message_hook}" }]

mid_turn: true

sessions:
  files: ["~/.copilot/session-state/*/events.jsonl", "${COPILOT_HOME}/session-state/*/events.jsonl"]
  holding: (agentteam conversation ${conversation})
  id: ([\w-]+)/events\.jsonl$

screen:
  background: Waiting for background shells
  # A shaded box behind a bar, or without colour one between rules.
  box: { edge: "^([╻╹]|─{3})", mark: "^[ ❯]", column: 2, decoration: ^┃, scrolls_at: 3 }
  rules:
    shown_dialog:
      {
        state: asking,
        box: hidden,
        text: enter to (select|confirm|submit)|esc to cancel|❯ \d\.,
        why: it shows a dialog,
      }
    shell_mode: { state: unknown, in: below_box, text: (^|· )Shell\b, why: its box is in shell mode }
    shown_work:
      state: working
      in: below_box
      text: (^|· )[◉●◎○] \w|esc (interrupt|edit prompt)
      unless: { title: Waiting for background shells }
      why: its footer says that it is working
    error:
      state: error
      box: shown
      in: above_box
      from: ^ [●✗]|^ {1,2}❯
      # A tool that failed or was refused gets the same mark.
      text: ^✗ (Failed to get response|Model call failed|Execution failed|\d{3}\b|You|Sorry|Quota)
      why: "it shows: ${text}"
