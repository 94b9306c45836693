command: qwen
install: npm install -g @qwen-code/qwen-code
versions:
  tested: [0.24.4]
  unsupported:
    { '^0\.1?\d\.': "npm installs such an old release under Node 20. Install it again under Node 22 or later" }
erase: [C-k, C-u]

args:
  instructions: --append-system-prompt=${instructions}
  new: --session-id ${new_session}
  resume: --resume ${saved_session}
  allow: "'--allowed-tools=Bash(${allowed_command} *)'"
  folders: --include-directories=${relative_shared_folder}
  model: -m ${model}

permissions:
  ask: --approval-mode default
  edits: --approval-mode auto-edit
  auto: --approval-mode auto
  bypass: --approval-mode yolo

env:
  QWEN_CODE_SYSTEM_DEFAULTS_PATH: ${defaults_file}

mid_turn: true

# Its records do not hold the system prompt, so a session that /clear begins cannot be told from a colleague's.
sessions:
  files:
    - ~/.qwen/projects/*/chats/${conversation}.jsonl
    - ${QWEN_HOME}/projects/*/chats/${conversation}.jsonl
    - ${QWEN_RUNTIME_DIR}/projects/*/chats/${conversation}.jsonl

screen:
  box: { edge: "^─{3}", mark: "^[>*]", column: 2, placeholder: "^(Type your message or |Press '(Esc|i)' for )" }
  rules:
    title_dialog: { state: asking, title: ^✳, why: its title says that it needs an answer }
    shown_dialog: { state: asking, box: hidden, in: screen, text: '› \d+\. ', why: it shows a dialog }
    title_work: { state: working, title: ^◐, why: its title says that it is working }
    # The user may have turned the title off.
    shown_work: { state: working, in: below_box, text: Enter to steer, why: its footer says that it is working }
    error:
      {
        state: error,
        box: shown,
        in: above_box,
        from: "^  [>✕◆]",
        text: ^✕ |Ctrl\+Y to retry\)$,
        why: "it shows: ${text}",
      }
