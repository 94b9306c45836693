command: codex
install: npm install -g @openai/codex
versions:
  tested: [0.166.0, 0.177.3]
  unsupported: { '^0\.(\d\d?|1[0-5]\d|16[0-2])\.': "it does not report its state, so it would never get a ticket" }

args:
  resume: resume ${saved_session}
  # The shared daemon would run this role's commands with another role's environment.
  daemon: --no-daemon
  # A login shell drops our `agentteam` from the PATH.
  shell: -c allow_login_shell=false
  instructions: -c developer_instructions=${developer_instructions}
  # Each of these dialogs would wait all night for a person.
  no_update_dialog: -c check_for_update_on_startup=false
  no_model_dialog: -c notice.hide_rate_limit_model_nudge=true
  model: -m ${model}
  # Not --add-dir, with which it refuses to start if the user's own setting is read-only.
  folders: -c sandbox_workspace_write.writable_roots=${writable_roots}

permissions:
  # Its plain read-only sandbox would not let a ticket be written.
  ask: >-
    -a on-request -c 'default_permissions="agentteam"'
    -c 'permissions.agentteam={extends=":read-only",filesystem=${writable_tickets}}'
  edits: -s workspace-write -a on-request
  # Not --approve-for-me, which ends with the first conversation.
  auto: -s workspace-write -a on-request -c approvals_reviewer=auto_review
  bypass: --dangerously-bypass-approvals-and-sandbox

screen:
  # Its edges are rules, shaded blank rows or plain ones, by what it knows of the terminal's colours.
  # For a while after its start, some models get sparkles there.
  box: { shape: mark, edge: "^[ ─]*$", mark: ^›, column: 2, decoration: "[⠁⠂⠄⠈⠐⠠⡀⢀]" }
  rules:
    reported_dialog: { state: asking, report: blocked, why: it reports an open dialog }
    child_dialog: { state: asking, child: '^\S+ blocked', box: hidden, why: it reports an open dialog }
    reported_work: { state: working, report: working, why: it reports that it is working }
    # Its older releases report nothing while they ask for trust.
    startup_dialog: { state: asking, report: none, in: screen, text: '› \d\. .*enter continue', why: it shows a dialog }
    # It paints a box before its start-up dialogs.
    no_report: { state: unknown, report: none, why: "it has not reported its state, which its older releases never do" }
    limit:
      state: limited
      report: error
      in: above_box
      from: ^■
      # In a small pane only the advice at the end of its long message is left on screen.
      text: try again (at|later)|more credits
      why: "it reports: ${text}"
    error: { state: error, report: error, in: above_box, from: ^■, text: "", why: "it reports: ${text}" }
