command: pi
install: npm install -g @earendil-works/pi-coding-agent
versions:
  tested: [1.10.0]
  unsupported: { '^0\.': "npm installs such an old release under Node 20. Install it again under Node 22 or later" }

args:
  own_instructions: --append-system-prompt ${own_instructions}
  instructions: --append-system-prompt ${private_folder}/pi-instructions.md
  messages: -e ${private_folder}/pi-messages.ts
  new: --session-id ${new_session}
  resume: --session-id ${saved_session}
  model: --model ${model}

# It runs every command and makes every edit without asking.
permissions: { ask: false, edits: false, auto: false }

files:
  pi-instructions.md: ${marked_instructions}
  pi-messages.ts: |
    import { take } from "./take-message.cjs";

    export default function (pi) {
      pi.on("tool_execution_end", () => {
        const message = take();
        // Not as the user's message: an interrupt would put that into the input box.
        if (message) pi.sendMessage({ customType: "agentteam", content: message.text, display: true }, { deliverAs: "steer" });
      });
    }

mid_turn: true

sessions:
  files:
    - ~/.pi/agent/sessions/*/*.jsonl
    - ${PI_CODING_AGENT_DIR}/sessions/*/*.jsonl
    - ${PI_CODING_AGENT_SESSION_DIR}/*.jsonl
  holding: (agentteam conversation ${conversation})
  id: _([\w-]+)\.jsonl$

screen:
  box: { edge: ^──, column: 0 }
  rules:
    reported_dialog: { state: asking, report: blocked, why: it reports an open dialog }
    shown_dialog: { state: asking, box: hidden, in: screen, text: "→ .*navigate", why: it shows a dialog }
    reported_work: { state: working, report: working, why: it reports that it is working }
    no_report: { state: unknown, report: none, why: "it has not reported its state, which its older releases never do" }
    error: { state: error, report: error, why: "it reports: ${message}" }
