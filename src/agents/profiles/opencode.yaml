command: opencode
install: npm install -g --allow-scripts=@opencode/cli @opencode/cli
versions:
  tested: [2.2.5]
  unsupported:
    { '^[01]\.': "this is opencode-ai 1.x, which has other flags and does not report its state. Uninstall it" }
interrupt: [KittyEscape, KittyEscape]

args:
  # The shared service would run this role's commands with another role's environment.
  standalone: --standalone
  session: --session ${session}

# The other levels, the model and the instructions are in its config, which is merged with the user's own.
permissions:
  auto: false
  bypass: --auto

env:
  OPENCODE_CONFIG_CONTENT: ${config}
  OPENCODE_CLI_CONFIG_CONTENT: ${cli_config}

# By its plugin.
mid_turn: true

screen:
  background: ↓ (\d+) shell
  # With no mode it has no model yet, and in shell mode it would run our prompt as a command.
  box: { shape: bar, mark: ┃, edge: ▀+, placeholder: ^Ask anything…, closed: ^(Shell)?$ }
  rules:
    reported_dialog: { state: asking, report: blocked, why: it reports an open dialog }
    child_dialog: { state: asking, child: '^\S+ blocked', box: hidden, why: it reports an open dialog }
    reported_work: { state: working, report: working, why: it reports that it is working }
    no_report: { state: unknown, report: none, why: "it has not reported its state, which its older releases never do" }
    # From the plugin of an earlier agentteam, in a process that is still running.
    limit: { state: limited, child: ^agentteam-limit, why: its last turn ended at a usage limit }
    error: { state: error, child: ^agentteam-error, why: "it reports: ${message}" }
