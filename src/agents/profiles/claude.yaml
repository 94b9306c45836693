command: claude
install: npm install -g --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code
versions: { tested: [2.1.290, 2.1.358] }
# With vim keys an interrupt leaves it in normal mode, where Backspace erases nothing.
erase: [C-k, C-u]

args:
  settings: --settings ${private_folder}/claude-settings.json
  instructions: --append-system-prompt-file ${instructions_file}
  new: --session-id ${new_session}
  # A resumed session would otherwise keep the instructions that it began with.
  resume: --resume ${saved_session} --system-prompt-snapshot off
  model: --model ${model}

permissions:
  ask: --permission-mode manual
  edits: --permission-mode acceptEdits
  auto: --permission-mode auto
  bypass: --dangerously-skip-permissions

env:
  # After a long wait, as for a limit to end, a restart would stop at a dialog that offers to resume from a summary.
  CLAUDE_CODE_RESUME_THRESHOLD_MINUTES: 525600

files:
  # Claude adds these lists to the user's own.
  claude-settings.json:
    permissions:
      allow: ["Bash(${allowed_command} *)"]
      additionalDirectories: ["${shared_folder}"]
    hooks:
      SessionStart:
        - hooks: [{ type: command, command: "${note_session_hook}" }]
      PreToolUse:
        - matcher: Bash
          hooks: [{ type: command, if: Bash(agentteam *), command: "${allow_hook}" }]
      PostToolUse:
        - hooks: [{ type: command, command: "${message_hook}" }]
      PostToolUseFailure:
        - hooks: [{ type: command, command: "${message_hook}" }]

mid_turn: true

screen:
  background: '\b(\d+) (?:shells?\b|[\w ,]+ still running)'
  box: { edge: "^─{3}", mark: ^❯, column: 2, placeholder: ^Send a message to try again$ }
  rules:
    # A second prompt into a limit opens this menu. It is no question for a person who is away.
    limit_menu:
      state: limited
      box: hidden
      in: screen
      from: ^ *What do you want to do\?
      text: 1\. Stop and wait for limit to reset
      why: "it shows its menu about a usage limit: ${text}"
    reported_dialog: { state: asking, report: blocked, why: it reports an open dialog }
    child_dialog: { state: asking, child: '^\S+ blocked', box: hidden, why: it reports an open dialog }
    reported_work:
      state: working
      report: working
      # A shell left running in the background, such as a dev server, keeps the report at "working".
      unless: { message: '^\d+ [\w ,]+ still running$' }
      why: it reports that it is working
    error: { state: error, report: error, why: "it reports: ${message}" }
    shown_dialog: { state: asking, box: hidden, text: esc to (cancel|exit)|enter to confirm, why: it shows a dialog }

    # It reports nothing before 2.1.295, or with CLAUDE_CODE_DISABLE_TERMINAL_TITLE.
    shown_work:
      { state: working, report: none, in: below_box, text: esc to interrupt, why: it shows "esc to interrupt" }
    # A status line of the user's hides those words.
    title_work: { state: working, report: none, title: "^[◐◑◒◓⠁-⣿] ", why: its title says that it is working }
    spinner:
      state: working
      report: none
      box: shown
      in: above_box
      from: ^[^\s─]
      text: ^[·✢✳✶✻✽*] ([\w' -]+…|.*Retrying in)
      why: it shows its spinner
    limit_footer:
      { state: limited, report: none, in: below_box, text: ^⚠ Usage limit reached, why: "it shows: ${text}" }
    shown_error:
      state: error
      report: none
      box: shown
      in: above_box
      from: ^[❯●⏺]|^∷ API Error|^  ⎿\s+(You|API Error)
      text: ^[●⏺∷⎿] API Error|^⎿ You.(ve hit your|re out of)
      why: "it shows: ${text}"
    # The spinner goes while an answer is being written.
    printing:
      state: unknown
      report: none
      box: empty
      printed_within: 2s
      unless: { title: ^✳ }
      why: it is printing, and nothing shows whether its turn has ended
