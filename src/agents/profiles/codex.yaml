command: codex
install: npm install -g @openai/codex

args:
  resume: resume ${saved_session}
  # The shared daemon would run this role's commands with another role's environment.
  daemon: --no-daemon
  # A login shell drops our `agentteam` from the PATH.
  shell: -c allow_login_shell=false
  instructions: -c developer_instructions=${developer_instructions}
  model: -m ${model}
  # Not --add-dir, with which it refuses to start if the user's own setting is read-only.
  folders: -c sandbox_workspace_write.writable_roots=${writable_roots}

permissions:
  # Its plain read-only sandbox would not let a ticket be written.
  ask: >-
    -a on-request -c 'default_permissions="agentteam"'
    -c 'permissions.agentteam={extends=":read-only",filesystem=${writable_tickets}}'
  edits: -s workspace-write -a on-request
  bypass: --dangerously-bypass-approvals-and-sandbox

screen:
  # Its edges are rules, shaded blank rows or plain ones, by what it knows of the terminal's colours.
  box: { shape: mark, edge: "^[ ─]*$", mark: ^›, column: 2 }
  rules:
    reported_dialog: { state: asking, report: blocked, why: it reports an open dialog }
    child_dialog: { state: asking, child: '^\S+ blocked', box: hidden, why: it reports an open dialog }
    reported_work: { state: working, report: working, why: it reports that it is working }
    # It paints a box before its start-up dialogs.
    no_report: { state: unknown, report: none, why: "it has not reported its state, which its older releases never do" }
    limit:
      state: limited
      report: error
      in: above_box
      from: ^■
      # In a small pane only the advice at the end of its long message is left on screen.
      text: '\b429\b|(rate|usage|spend(ing)?).limit|hit your .*limit|quota|credit balance|try again (at|later)|more credits'
      why: "it reports: ${text}"
