command: claude
install: npm install -g @anthropic-ai/claude-code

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
  bypass: --dangerously-skip-permissions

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
  box: { edge: "^─{3}", mark: ^❯, column: 2 }
  rules:
    reported_dialog: { state: asking, report: blocked, why: it reports an open dialog }
    child_dialog: { state: asking, child: '^\S+ blocked', box: hidden, why: it reports an open dialog }
    reported_work:
      state: working
      report: working
      # A shell left running in the background, such as a dev server, keeps the report at "working".
      unless: { message: '^\d+ [\w ,]+ still running$' }
      why: it reports that it is working
    limit:
      state: limited
      report: error
      message: '\b429\b|(rate|usage|spend(ing)?).limit|hit your .*limit|quota|credit balance'
      why: "it reports: ${message}"
    shown_work: { state: working, report: none, box: shown, text: esc to interrupt, why: it shows "esc to interrupt" }
    shown_dialog: { state: asking, box: hidden, text: esc to (cancel|exit)|enter to confirm, why: it shows a dialog }
