command: gemini
install: npm install -g @google/gemini-cli
versions: { tested: [0.72.0] }
# With vim keys an interrupt leaves it in normal mode, where Backspace erases nothing.
erase: [C-k, C-u]

args:
  # It has no flag for a system prompt, but it loads the GEMINI.md of each folder that it is given.
  # It splits these flags at commas, which a relative path is far less likely to hold.
  instructions: --include-directories=${relative_private_folder}
  folders: --include-directories=${relative_shared_folder}
  # --policy replaces the user's own policies, so they are named again.
  own_policies: --policy=${own_policy}
  allow: --policy=${relative_private_folder}/gemini-policy.toml
  # Not --session-id: it restarts itself once a folder is trusted, and then finds that id taken.
  new: --session-file ${opening_file}
  resume: --resume ${saved_session}
  model: -m ${model}

permissions:
  ask: --approval-mode default
  edits: --approval-mode auto_edit
  auto: false
  bypass: --approval-mode yolo

files:
  GEMINI.md: ${marked_instructions}
  gemini-policy.toml:
    # The lowest priority, so that any rule of the user's own comes first.
    rule: [{ toolName: run_shell_command, commandPrefix: ["${allowed_command}"], decision: allow, priority: 0 }]

screen:
  box: { edge: "^[▄▀─]{3}", mark: "^ [>*]", column: 3, placeholder: "^(Type your message or |Press '(Esc|i)' for )" }
  rules:
    title_dialog: { state: asking, title: ^✋, why: its title says that it needs an answer }
    # Its title says Working over a usage limit, and Ready over a trust or login dialog.
    limit_dialog:
      state: limited
      box: hidden
      in: screen
      from: '^\s*╭'
      text: 'Usage limit reached|for usage details|\d\. Keep trying'
      why: "it shows its dialog about a usage limit: ${text}"
    shown_dialog: { state: asking, box: hidden, in: screen, from: '^\s*╭', text: '● \d+\. ', why: it shows a dialog }
    title_work: { state: working, title: "^[✦⏲]", why: its title says that it is working }
    error:
      { state: error, box: shown, in: above_box, from: "^ ?[>✕✦] ", text: '^✕ \[API Error', why: "it shows: ${text}" }
    # It paints a box before its trust dialog, in which a digit is an answer. The count of context files shows once it
    # has loaded the role's instructions. If the user has turned off that or the title, only silence shows it is ready.
    printing:
      state: working
      box: empty
      printed_within: 5s
      unless: { title: ^◇, in: screen, text: '\b\d+ (\S+\.md|context) files?\b' }
      why: it is printing
